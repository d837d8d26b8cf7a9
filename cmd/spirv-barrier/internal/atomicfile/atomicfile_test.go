package atomicfile

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func TestHaltLeavesOnlyWholeFiles(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.spv")
	data := bytes.Repeat([]byte("word"), 1<<16)
	written := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		defer close(written)
		for range 20 {
			if err := Write(path, data); err != nil {
				t.Error(err)
			}
			written <- struct{}{}
		}
	})
	for range written {
		time.Sleep(100 * time.Microsecond) // Lets the next Write get under way.
		Halt()
		entries, _ := os.ReadDir(folder)
		got, _ := os.ReadFile(path)
		if len(entries) != 1 || !bytes.Equal(got, data) {
			t.Errorf("the folder holds %v, and the file %d bytes", entries, len(got))
		}
		temporaries.Unlock()
	}
	writer.Wait()
}
