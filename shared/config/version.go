package config

import (
	"runtime/debug"
	"strings"
	"sync"
)

// version is stamped by the linker in a packaged build.
var version string

// Version is the stamped version, else the module's, else "dev".
var Version = sync.OnceValue(func() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
})
