package cli

import (
	"context"
	"errors"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
)

// reportSplitReads tells the log, once, of a proxy that sends reads to a replica.
// While the database is down it tries again. It gives up if the database works and only this check fails.
func reportSplitReads(ctx context.Context, db *store.Store, log logrus.FieldLogger) error {
	for {
		works := db.Loaded()
		err := db.CheckReadsReachThePrimary(ctx)
		if errors.Is(err, store.ErrSplitReads) {
			log.WithError(err).Error("reads do not reach the primary database")
			return nil
		}
		if err == nil || works {
			return nil
		}
		if err := loop.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}
