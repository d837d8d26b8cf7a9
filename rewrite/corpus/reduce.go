package corpus

import (
	"context"
	"errors"

	"github.com/spirv-barrier/spirv-barrier/rewrite/corpus/internal/shrink"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// ErrNotInteresting is the error of [Reduce] for an input that fails its test.
var ErrNotInteresting = errors.New("the module is not interesting to begin with")

// Reduce shrinks a module for as long as it stays interesting. The same
// answers lead to the same result. A zero env stands for the module's default.
//
// The test is asked about m first, and then only about modules that have no
// structural or operand error that m lacks. Each one that it accepts is the
// best so far, so the test is also the place to save progress.
//
// If the test returns an error or ctx ends, Reduce returns that error together
// with the best module so far, which is nil unless m was accepted.
func Reduce(ctx context.Context, m *spirv.Module, env spirv.Env, interesting func(*spirv.Module) (bool, error)) (*spirv.Module, error) {
	switch ok, err := interesting(m); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, ErrNotInteresting
	}
	return shrink.Run(ctx, m, env, func(candidate *spirv.Module) (bool, error) {
		ok, err := interesting(candidate)
		return ok && err == nil, err
	})
}
