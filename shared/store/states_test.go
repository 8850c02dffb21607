package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/store/machine"
)

// The store's other tests run on MariaDB and MySQL too, so they are in test/store.

func TestMain(m *testing.M) {
	machine.Defaults("20")
	m.Run()
}

func TestStateMachine(t *testing.T) {
	site := rig.NewSite(t, rig.Stack{})
	s, err := store.Open(config.Config{DataDir: site.Settings["DATA_DIR"], TablePrefix: "wp_", Lease: time.Hour})
	require.NoError(t, err)
	defer s.Close()
	require.NoError(t, s.Migrate(t.Context(), false))

	machine.Check(t, s, site.DB)
}
