package repos

import (
	"fmt"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render"
)

const updater = "config-updater"

func (c *checker) checkUpdater() {
	users := slices.DeleteFunc(repo.PluginTargets(c.fleet.Plugins), func(target string) bool { return !c.enabled(target, updater) })
	if len(users) == 0 {
		return
	}
	fromJobs := slices.ContainsFunc(users, func(target string) bool { return c.settings.For(target, repo.Plugins).Get(updater).True() })
	for _, to := range c.fleet.UpdatedConfigMaps() {
		name := to.Name
		switch {
		case to.Cluster == nil:
		case render.HasConfigMap(c.fleet, to.Cluster, to.Namespace, name.Text):
			c.addGraded(configMapsUnique, "", name.Pos, "", fromJobs, fmt.Sprintf(
				"config-updater writes the ConfigMap %s, which Bowsprit renders. It and Argo CD would undo each other, and its keys would outlive their files. Remove this entry, or give it another name.", name.Text))
		case !c.fleet.Serves(fleet.ConfigUpdater) || to.Cluster.Role == fleet.RoleExternal:
		case !c.fleet.HasNamespace(to.Cluster, to.Namespace) || to.ByKubeconfig && !to.Cluster.Autoscaled():
			c.add(settingServed, "ConfigMap "+name.Text, name.Pos, "", fmt.Sprintf(
				"config-updater gets no rights in the namespace %s of %s, which may not exist. It could not write %s. Give hook a Role there in clusters/%[2]s/, and excuse this.", to.Namespace, to.Cluster.Name, name.Text))
		}
	}
}
