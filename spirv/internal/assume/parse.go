// Package assume reads the facts that a user states about a pipeline, such as
// total%64==0, and finds values that obey them. Their arithmetic is that of
// whole numbers: nothing wraps.
package assume

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// Expr is a number, a name, or an operator with its operands.
type Expr struct {
	Op     token.Token // INT or IDENT for the first two
	Number int64
	Name   string
	X, Y   *Expr // Y is nil for an operator that has one operand
}

// SubgroupSize is the name by which a fact speaks of that.
const SubgroupSize = "subgroup_size"

const maxLength = 1000

// Parse reads a condition in C's syntax.
func Parse(text string) (*Expr, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("it is longer than %d characters", maxLength)
	}
	tree, err := parser.ParseExpr(asGo(text))
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, errors.New(list[0].Msg)
	}
	e, err := convert(tree)
	switch {
	case err != nil:
		return nil, err
	case !e.isCondition():
		return nil, errors.New("it is no condition: compare it with something, as in total%64==0")
	case len(e.Names()) == 0:
		return nil, errors.New("it names no input and no constant")
	}
	return e, nil
}

// keywordMark keeps a name such as "range" from reading as one of Go's keywords.
const keywordMark = "ǂ"

// asGo respells the tokens that C has and Go lacks, for Go's parser.
func asGo(text string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var words []string
	for last := token.ILLEGAL; ; {
		_, kind, word := s.Scan()
		switch {
		case kind == token.EOF:
			return strings.Join(words, " ")
		case kind == token.SEMICOLON && word == "\n", last == token.INT && strings.EqualFold(word, "u"):
		case kind == token.ARROW: // as in n<-1
			words = append(words, "<", "-")
		case kind.IsKeyword():
			words = append(words, keywordMark+word)
		default:
			words = append(words, cmp.Or(word, kind.String()))
		}
		last = kind
	}
}

func convert(node ast.Expr) (*Expr, error) {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return convert(node.X)
	case *ast.BasicLit:
		n, err := strconv.ParseInt(node.Value, 0, 64)
		if err != nil || n >= 1<<40 {
			return nil, fmt.Errorf("%s is no whole number below 2^40", node.Value)
		}
		return &Expr{Op: token.INT, Number: n}, nil
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		return convertName(node)
	case *ast.UnaryExpr:
		if node.Op != token.SUB && node.Op != token.NOT {
			return nil, fmt.Errorf("%v cannot be used before a value", node.Op)
		}
		x, err := convert(node.X)
		if err == nil && node.Op == token.NOT && !x.isCondition() {
			return &Expr{Op: token.EQL, X: x, Y: &Expr{Op: token.INT}}, nil
		}
		return &Expr{Op: node.Op, X: x}, err
	case *ast.BinaryExpr:
		return convertBinary(node)
	}
	return nil, errors.New("only names, whole numbers and C's operators on them can be used")
}

func convertName(node ast.Expr) (*Expr, error) {
	var name strings.Builder
	if err := writeName(&name, node); err != nil {
		return nil, err
	}
	switch text := strings.ReplaceAll(name.String(), keywordMark, ""); text {
	case "true":
		return &Expr{Op: token.INT, Number: 1}, nil
	case "false":
		return &Expr{Op: token.INT}, nil
	default:
		return &Expr{Op: token.IDENT, Name: text}, nil
	}
}

func writeName(to *strings.Builder, node ast.Expr) (err error) {
	switch node := node.(type) {
	case *ast.Ident:
		to.WriteString(node.Name)
		return nil
	case *ast.SelectorExpr:
		err = writeName(to, node.X)
		to.WriteString("." + node.Sel.Name)
		return err
	case *ast.IndexExpr:
		if index, ok := node.Index.(*ast.BasicLit); ok {
			err = writeName(to, node.X)
			to.WriteString("[" + index.Value + "]")
			return err
		}
	}
	return errors.New("a name can have only members and constant indexes, as in pc.size[2]")
}

func convertBinary(node *ast.BinaryExpr) (*Expr, error) {
	if node.Op == token.AND_NOT {
		return nil, errors.New("&^ is no operator of C")
	}
	// C ranks the operators on bits lower than most people, and Go, expect.
	for _, operand := range []ast.Expr{node.X, node.Y} {
		inner, bare := operand.(*ast.BinaryExpr)
		if bare && inner.Op != node.Op && (onBits(inner.Op) || onBits(node.Op)) && !agreed(node.Op, inner.Op) {
			return nil, fmt.Errorf("put parentheses to show whether %v or %v comes first", inner.Op, node.Op)
		}
	}
	x, err := convert(node.X)
	if err != nil {
		return nil, err
	}
	y, err := convert(node.Y)
	switch {
	case err != nil:
		return nil, err
	case node.Op == token.LAND || node.Op == token.LOR:
		x, y = x.asCondition(), y.asCondition()
	case x.isCondition() || y.isCondition():
		return nil, fmt.Errorf("a condition cannot be an operand of %v: write a<b && b<c for a<b<c", node.Op)
	}
	return &Expr{Op: node.Op, X: x, Y: y}, nil
}

func onBits(op token.Token) bool {
	return op == token.AND || op == token.OR || op == token.XOR || op == token.SHL || op == token.SHR
}

// agreed reports whether C too applies inner before outer.
func agreed(outer, inner token.Token) bool {
	shift := inner == token.SHL || inner == token.SHR
	return outer == token.LAND || outer == token.LOR || shift && outer.Precedence() == token.EQL.Precedence()
}

func (e *Expr) isCondition() bool {
	return e.Op == token.NOT || e.Y != nil && e.Op.Precedence() <= token.EQL.Precedence()
}

func (e *Expr) asCondition() *Expr {
	if e.isCondition() {
		return e
	}
	return &Expr{Op: token.NEQ, X: e, Y: &Expr{Op: token.INT}}
}

// Names lists those in an expression, each once.
func (e *Expr) Names() []string {
	switch {
	case e == nil:
		return nil
	case e.Op == token.IDENT:
		return []string{e.Name}
	}
	names := append(e.X.Names(), e.Y.Names()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// Renamed returns a copy with other names.
func (e *Expr) Renamed(names map[string]string) *Expr {
	if e == nil {
		return nil
	}
	return &Expr{Op: e.Op, Number: e.Number, Name: names[e.Name], X: e.X.Renamed(names), Y: e.Y.Renamed(names)}
}

// Conjuncts returns the conditions that && joins.
func (e *Expr) Conjuncts() []*Expr {
	if e.Op != token.LAND {
		return []*Expr{e}
	}
	return append(e.X.Conjuncts(), e.Y.Conjuncts()...)
}
