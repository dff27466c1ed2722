package recovery

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each worker may hold a transcript's longest line.
const maxWorkers = 4

// inParallel calls work for each index below count, and shows that as the progress of a step.
func (o Options) inParallel(step string, count int, work func(i int)) {
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	var done atomic.Int64
	for i := range count {
		workers.Go(func() error {
			work(i)
			o.Progress(step, int(done.Add(1)), count)
			return nil
		})
	}
	_ = workers.Wait()
}
