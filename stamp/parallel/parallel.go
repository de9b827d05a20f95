// Package parallel spreads work on many files over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work with each number below n, on all cores.
func For(n int, work func(i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				work(int(i))
			}
		})
	}
	wg.Wait()
}

// Runs is like For, but passes work a range of consecutive numbers, from inclusive and to exclusive.
// Use it when neighbouring items can share some setup. The ranges are short enough to use all cores
// even if n is small.
func Runs(n int, work func(from, to int)) {
	const longest, runsPerCore = 64, 16
	length := min(1+n/(runsPerCore*runtime.GOMAXPROCS(0)), longest)
	For((n+length-1)/length, func(run int) { work(run*length, min((run+1)*length, n)) })
}

// Try is For with work that may fail. It returns the error of the lowest number.
func Try(n int, work func(i int) error) error {
	errs := make([]error, n)
	For(n, func(i int) { errs[i] = work(i) })
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
