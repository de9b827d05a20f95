package shell

import "iter"

// maxGiven bounds a list of results, so that joining two paths stays cheap.
const maxGiven = 32

// result is a node of an immutable list of how earlier commands have ended.
type result struct {
	inv       *Invocation
	succeeded bool
	next      *result
	length    int
}

// Given yields earlier commands whose exit status is certain whenever inv runs,
// newest first, each with whether it succeeded: "a && b" gives b the success of
// a, "a || b" its failure, and "a; b" nothing. Distant ones may be left out.
func (inv *Invocation) Given() iter.Seq2[*Invocation, bool] {
	return func(yield func(*Invocation, bool) bool) {
		for r := inv.origin.given; r != nil && yield(r.inv, r.succeeded); {
			r = r.next
		}
	}
}

// of records that o is the outcome of inv.
func (o outcome) of(inv *Invocation) outcome {
	o.ok.given, o.failed.given = o.ok.given.with(inv, true), o.failed.given.with(inv, false)
	return o
}

func (r *result) size() int {
	if r == nil {
		return 0
	}
	return r.length
}

func (r *result) with(inv *Invocation, succeeded bool) *result {
	if r.size() == maxGiven {
		r = nil
	}
	return &result{inv, succeeded, r, r.size() + 1}
}

// shared returns the tail that two lists have in common.
func (r *result) shared(other *result) *result {
	for r != other {
		if r.size() < other.size() {
			r, other = other, r
		}
		r = r.next
	}
	return r
}
