//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// readPipelines returns the flags for each module's file name, from its first
// row in the folder's pipelines.tsv, if there is one. The columns are the file,
// a name for the variant, flags, and facts with spaces or semicolons in between.
func readPipelines(folder string) map[string][]string {
	table, err := os.ReadFile(filepath.Join(folder, "pipelines.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	must(err)
	settings := map[string][]string{}
	for row := range strings.Lines(string(table)) {
		var columns [4]string
		copy(columns[:], strings.Split(row, "\t"))
		name := filepath.Base(strings.TrimSpace(columns[0]))
		if _, seen := settings[name]; seen {
			continue
		}
		flags := joinValues(strings.Fields(columns[2]))
		for fact := range strings.FieldsSeq(strings.ReplaceAll(columns[3], ";", " ")) {
			if fact != "--assume" {
				flags = append(flags, "--assume="+fact)
			}
		}
		settings[name] = flags
	}
	return settings
}

// joinValues makes one word of a flag and its value, so that they can be dropped together.
func joinValues(words []string) (flags []string) {
	for _, word := range words {
		if len(flags) == 0 || strings.HasPrefix(word, "--") {
			flags = append(flags, word)
		} else {
			flags[len(flags)-1] += "=" + word
		}
	}
	return flags
}
