//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner and group of old, as far as the user may.
// Only root can give a file away, and that is no reason to refuse others.
func keepOwner(file *os.File, old fs.FileInfo) {
	const unchanged = -1
	stat, ok := old.Sys().(*syscall.Stat_t)
	if !ok {
		return
	}
	if err := file.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		_ = file.Chown(unchanged, int(stat.Gid))
	}
}
