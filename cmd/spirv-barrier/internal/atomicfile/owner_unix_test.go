//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// farthestOwner returns the user and group least like this process's that it can give a file.
func farthestOwner() (user, group int) {
	if os.Geteuid() == 0 {
		return 1234, 5678
	}
	groups, _ := os.Getgroups()
	others := slices.DeleteFunc(groups, func(g int) bool { return g == os.Getegid() })
	return os.Geteuid(), append(others, os.Getegid())[0]
}

func TestWriteKeepsOwnerAndMode(t *testing.T) {
	const mode = fs.ModeSetuid | 0o750 // A change of owner clears this bit, so it must come first.
	path := filepath.Join(t.TempDir(), "a.spv")
	user, group := farthestOwner()
	err := errors.Join(
		os.WriteFile(path, []byte("old"), 0o666),
		os.Chown(path, user, group),
		os.Chmod(path, mode),
		Write(path, []byte("new")),
	)
	if err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	stat := info.Sys().(*syscall.Stat_t)
	if int(stat.Uid) != user || int(stat.Gid) != group || info.Mode() != mode {
		t.Errorf("got %d:%d %v, want %d:%d %v", stat.Uid, stat.Gid, info.Mode(), user, group, mode)
	}
}
