package prow

import (
	"fmt"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

const (
	configMapLimit = 1 << 20
	// nearLimit leaves room for pull requests that pass alone and are merged together.
	nearLimit = configMapLimit * 9 / 10
	// roomyShard is the size to aim for when choosing a count.
	roomyShard = configMapLimit * 6 / 10
)

// Overfull reports the ConfigMaps that are near their limit. If more shards would help, it also
// returns a count with room to grow.
func Overfull(model *fleet.Fleet, files output.Files) (findings diag.List, betterCount int) {
	if model.Service() == nil {
		return nil, 0
	}
	size := func(name string) int { return len(path.Base(name)) + len(files[name]) }
	full := func(bytes int) string {
		return fmt.Sprintf("%d KiB of the %d KiB that a ConfigMap can hold", bytes>>10, configMapLimit>>10)
	}
	for name, at := range map[string]diag.Pos{paths.ProwConfig: model.Config.Pos, paths.ProwPlugins: model.Plugins.Pos} {
		if model.Installation != nil && size(name) > nearLimit {
			findings.Errorf(at, "%s takes %s; make it smaller", path.Base(name), full(size(name)))
		}
	}
	total, fullest, fullestSize := 0, 0, 0
	for i, names := range shardFiles(model) {
		bytes := 0
		for _, name := range names {
			bytes += size(name)
		}
		total += bytes
		if bytes > fullestSize {
			fullest, fullestSize = i+1, bytes
		}
	}
	if fullestSize <= nearLimit {
		return findings, 0
	}
	report := findings.About(diag.Subject{})
	shard := shardName(fullest, model.JobShards)
	// When the others are nearly empty, the cause is something that cannot be divided.
	othersNearlyEmpty := total/model.JobShards < roomyShard/4
	if othersNearlyEmpty || model.JobShards == fleet.MaxJobShards() {
		largest := slices.MaxFunc(shardFiles(model)[fullest-1], func(a, b string) int { return size(a) - size(b) })
		report.Errorf(model.JobShardsPos, "jobShards", "%s takes %s, and more shards will not help; shorten the largest entries of %s", shard, full(fullestSize), path.Join(output.Dir, largest))
		return findings, 0
	}
	betterCount = min(max(total/roomyShard+1, model.JobShards*3/2, 2), fleet.MaxJobShards())
	report.Errorf(model.JobShardsPos, "jobShards", "%s takes %s; set jobShards: %d in prow/", shard, full(fullestSize), betterCount)
	return findings, betterCount
}
