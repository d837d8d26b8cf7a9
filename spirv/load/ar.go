package load

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
)

// archiveFiles iterates over the files in a static library, by name. What
// follows a damaged header comes as one more file.
func archiveFiles(archive *region) iter.Seq2[string, *region] {
	const entrySize = 60
	return func(yield func(string, *region) bool) {
		longNames := archive.part(0, 0)
		for at := int64(len(archiveMagic)); at < archive.size; {
			name, size, ok := archiveEntry(string(archive.read(at, entrySize)))
			if !ok {
				yield(nameAt("", at), archive.part(at, archive.size))
				return
			}
			file := archive.part(at+entrySize, size)
			at += entrySize + size + size%2
			if name == "//" {
				longNames = file
				continue
			}
			if !yield(resolveName(name, file, longNames)) {
				return
			}
		}
	}
}

func archiveEntry(header string) (name string, size int64, ok bool) {
	if len(header) < 60 || header[58:] != "`\n" {
		return "", 0, false
	}
	size, ok = decimal(header[48:58])
	return strings.TrimSpace(header[:16]), size, ok
}

// resolveName finds a long name: BSD puts it before the file's content, and GNU and Microsoft in a table.
func resolveName(name string, file, longNames *region) (string, *region) {
	if digits, found := strings.CutPrefix(name, "#1/"); found {
		length, _ := decimal(digits)
		return file.part(0, length).text(0), file.part(length, file.size)
	}
	if offset, ok := decimal(strings.TrimPrefix(name, "/")); ok && name[0] == '/' {
		name, _, _ = strings.Cut(longNames.text(offset), "\n")
	}
	return strings.TrimSuffix(name, "/"), file
}

func decimal(field string) (int64, bool) {
	value, err := strconv.ParseUint(strings.TrimSpace(field), 10, 62)
	return int64(value), err == nil
}

// text returns the string that starts at an offset and ends at a zero byte.
func (r *region) text(offset int64) string {
	text, _, _ := bytes.Cut(r.read(offset, maxName), []byte{0})
	return string(text)
}
