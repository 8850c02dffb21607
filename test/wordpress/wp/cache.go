package wp

import (
	"errors"
	"net"
	"os/exec"
	"path/filepath"

	"github.com/hookqueue/hookqueue/test/rig"
)

// An objectCache is a private Redis, and the plugin whose drop-in keeps WordPress's cache there.
type objectCache struct {
	plugin, port string
	server       *rig.Process
}

// startObjectCache gives nil if no plugin is named.
func startObjectCache(plugin string) (*objectCache, error) {
	if plugin == "" {
		return nil, nil
	}
	addr := rig.FreeAddr()
	_, port, _ := net.SplitHostPort(addr)
	server, err := rig.Spawn(exec.Command("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""))
	if err != nil {
		return nil, err
	}
	return &objectCache{plugin: plugin, port: port, server: server}, server.Await(func() error {
		return run("redis-cli", "-h", "127.0.0.1", "-p", port, "ping")
	})
}

func (c *objectCache) addTo(s *Site) error {
	if err := errors.Join(
		s.Define(Constants{
			"WP_REDIS_HOST": "127.0.0.1", "WP_REDIS_PORT": c.port, "WP_REDIS_PLUGIN_PATH": c.plugin,
			"WP_REDIS_PREFIX": filepath.Base(s.Dir), "WP_REDIS_SELECTIVE_FLUSH": true, "WP_REDIS_TIMEOUT": 30, "WP_REDIS_READ_TIMEOUT": 30,
		}),
		run("cp", filepath.Join(c.plugin, "includes", "object-cache.php"), s.Content("")),
	); err != nil {
		return err
	}
	_, err := s.PHP(`$wp_object_cache->redis_status() or exit(1);`)
	return err
}
