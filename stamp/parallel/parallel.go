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
