package bundle

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/hookharness/harness/settings/tomlfile"
)

// The bounds on one rendering of a template.
const (
	// maxSteps counts each pass through a body, and each text and operand in it.
	maxSteps = 1_000_000
	// maxHandled counts the bytes that functions take and make.
	maxHandled = 8 * tomlfile.MaxSize
	// maxNesting counts the templates that have called each other and not yet ended.
	maxNesting = 1000
)

// The functions that meterTemplate inserts calls to.
const (
	stepFunc  = "_step"
	nestFunc  = "_nest"
	weighFunc = "_weigh"
)

// errTooMuchWork is wrapped by the error of each bound.
var errTooMuchWork = errors.New("it does too much work")

// budget is the work that one rendering has done.
type budget struct{ steps, handled, nesting int }

func (b *budget) funcs() template.FuncMap {
	return template.FuncMap{stepFunc: b.step, nestFunc: b.nest, weighFunc: b.weigh, "printf": b.printf}
}

func (b *budget) step(n int) (string, error) {
	b.steps += n
	if b.steps > maxSteps {
		return "", fmt.Errorf("%w: more than a million steps", errTooMuchWork)
	}
	return "", nil
}

func (b *budget) nest(change int) (string, error) {
	b.nesting += change
	if b.nesting > maxNesting {
		return "", fmt.Errorf("%w: templates call each other more than %d deep", errTooMuchWork, maxNesting)
	}
	return "", nil
}

func (b *budget) handle(bytes int) error {
	b.handled += bytes
	if b.handled > maxHandled {
		return fmt.Errorf("%w: its functions handle more than %d MiB of text", errTooMuchWork, maxHandled>>20)
	}
	return nil
}

// weigh counts the size of a function's argument against the budget, and returns the argument.
func (b *budget) weigh(v any) (any, error) { return v, b.handle(sizeOf(v)) }

// printf counts the size of its result before formatting, since a short format can ask for gigabytes.
func (b *budget) printf(format string, args ...any) (string, error) {
	const widest = 1_000_000 // fmt refuses more
	largest, leaves := 0, 1
	for _, arg := range args {
		largest, leaves = max(largest, sizeOf(arg)), max(leaves, countLeaves(arg))
	}
	padding, number, inVerb := 0, 0, false
	for _, c := range format {
		switch {
		case !inVerb:
			inVerb = c == '%'
		case c >= '0' && c <= '9':
			number = min(number*10+int(c-'0'), 10*widest)
		case c == '*':
			padding += largestNumber(args, widest)
		case c == '%', c >= 'A' && c != '[' && c != ']': // the verb
			if err := b.handle(largest + (padding+number)*leaves); err != nil {
				return "", err
			}
			padding, number, inVerb = 0, 0, false
		default:
			padding, number = padding+number, 0
		}
	}
	return fmt.Sprintf(format, args...), nil
}

// largestNumber returns the widest padding, up to limit, that one of args can ask for.
func largestNumber(args []any, limit int64) (largest int) {
	for _, arg := range args {
		if v := reflect.ValueOf(arg); v.CanInt() {
			largest = max(largest, int(min(max(v.Int(), -v.Int()), limit)))
		} else if v.CanUint() {
			largest = max(largest, int(limit))
		}
	}
	return largest
}

// sizeOf returns about how many bytes a value has as text.
func sizeOf(v any) int {
	const scalar = 8
	return sumOver(v, func(leaf any) int {
		if text := reflect.ValueOf(leaf); text.Kind() == reflect.String {
			return scalar + text.Len()
		}
		return scalar
	})
}

func countLeaves(v any) int { return sumOver(v, func(any) int { return 1 }) }

// sumOver adds up a measure of the keys and the single values in v.
func sumOver(v any, measure func(any) int) (sum int) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			sum += sumOver(item, measure)
		}
	case map[string]any:
		for key, value := range v {
			sum += measure(key) + sumOver(value, measure)
		}
	default:
		sum = measure(v)
	}
	return sum
}

// meterTemplate makes a parsed template report its work to a budget.
func meterTemplate(root *parse.ListNode) {
	meterList(root)
	root.Nodes = append([]parse.Node{report(root.Pos, nestFunc, 1)}, root.Nodes...)
	root.Nodes = append(root.Nodes, report(root.Pos, nestFunc, -1))
}

func meterList(list *parse.ListNode) {
	if list == nil {
		return
	}
	steps := 1 + len(list.Nodes)
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch n := node.(type) {
		case *parse.ActionNode:
			branch.Pipe = n.Pipe
		case *parse.TemplateNode:
			branch.Pipe = n.Pipe
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
			// A range sorts a table's keys, even if it ends at the first.
			n.Pipe.Cmds = append(n.Pipe.Cmds, command(n.Pos, weighFunc))
		}
		steps += meterPipe(branch.Pipe)
		meterList(branch.List)
		meterList(branch.ElseList)
	}
	list.Nodes = append([]parse.Node{report(list.Pos, stepFunc, steps)}, list.Nodes...)
}

// meterPipe weighs what goes into each function that reads all of it, and counts the operands.
func meterPipe(pipe *parse.PipeNode) (operands int) {
	if pipe == nil {
		return 0
	}
	var metered []*parse.CommandNode
	for i, cmd := range pipe.Cmds {
		operands += len(cmd.Args)
		for _, arg := range cmd.Args {
			if chain, ok := arg.(*parse.ChainNode); ok {
				arg = chain.Node
			}
			if inner, ok := arg.(*parse.PipeNode); ok {
				operands += meterPipe(inner)
			}
		}
		if readsArguments(cmd) {
			weighArguments(cmd)
			if i > 0 {
				metered = append(metered, command(cmd.Pos, weighFunc))
			}
		}
		metered = append(metered, cmd)
	}
	pipe.Cmds = metered
	return operands
}

func readsArguments(cmd *parse.CommandNode) bool {
	name, ok := cmd.Args[0].(*parse.IdentifierNode)
	if !ok {
		return false
	}
	switch name.Ident {
	case "and", "or", "not", "len", "index", "slice", "printf", weighFunc:
		return false
	}
	return true
}

func weighArguments(cmd *parse.CommandNode) {
	for i, arg := range cmd.Args[1:] {
		cmd.Args[i+1] = pipeOf(command(arg.Position(), weighFunc, arg))
	}
}

func command(at parse.Pos, function string, args ...parse.Node) *parse.CommandNode {
	name := parse.NewIdentifier(function).SetPos(at)
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: append([]parse.Node{name}, args...)}
}

func pipeOf(cmd *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: cmd.Pos, Cmds: []*parse.CommandNode{cmd}}
}

// report returns an action that calls a function of the budget, and prints nothing.
func report(at parse.Pos, function string, n int) parse.Node {
	number := &parse.NumberNode{
		NodeType: parse.NodeNumber, Pos: at, IsInt: true, Int64: int64(n), Text: strconv.Itoa(n),
	}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pos: at, Pipe: pipeOf(command(at, function, number))}
}

// unmetered takes the calls of weighFunc out of an action that a message quotes.
func unmetered(action string) string {
	action = strings.ReplaceAll(action, " | "+weighFunc, "")
	for {
		before, after, found := strings.Cut(action, "("+weighFunc+" ")
		if !found {
			return action
		}
		// All closing brackets look alike, so the one to drop is the first that has no opening one.
		end := 0
		for depth := 0; end < len(after) && (depth > 0 || after[end] != ')'); end++ {
			depth += strings.Count(after[end:end+1], "(") - strings.Count(after[end:end+1], ")")
		}
		action = before + after[:end] + after[min(end+1, len(after)):]
	}
}
