package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// commandCriterion runs the user's command on each candidate, which it puts in folder.
func commandCriterion(command []string, folder string, timeout time.Duration) criterion {
	path := filepath.Join(folder, "candidate.spv")
	args := slices.Clone(command[1:])
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "{}", path)
	}
	if slices.Equal(args, command[1:]) {
		args = append(args, path)
	}
	return func(ctx context.Context, m *spirv.Module) (string, error) {
		if err := os.WriteFile(path, m.Encode(), 0o666); err != nil {
			return "", err
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		err := runInGroup(exec.CommandContext(limited, command[0], args...))
		_, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil:
			return "", nil
		case ctx.Err() != nil:
			return "", ctx.Err()
		case limited.Err() != nil:
			return fmt.Sprintf("%s ran for longer than --timeout %s", command[0], timeout), nil
		case exited:
			return fmt.Sprintf("%s must exit with 0, but ended with %v", command[0], err), nil
		}
		return "", fmt.Errorf("cannot start the command: %w", err)
	}
}
