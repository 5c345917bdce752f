package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/terraform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// moduleNouns name one entry of each map in the module's data.
var moduleNouns = map[string]string{
	"buckets": "bucket", "repositories": "repository", "networks": "network", "clusters": "cluster", "groups": "node group", "addOns": "add-on",
	"roles": "role", "access": "access entry", "queues": "queue", "secrets": "secret", "certificates": "certificate",
}

// addModule makes a piece of each thing that the module makes.
func (s settings) addModule(documents []*tree.Node) {
	for _, data := range documents {
		for section, noun := range moduleNouns {
			for _, entry := range data.Get(section).Each() {
				dropUnset(entry)
				s[piece{area: report.AWS, name: noun + " " + entry.Key}] = entry
			}
			data.Delete(section)
		}
		s[piece{area: report.AWS, name: "account"}] = data.Without("description")
	}
}

// decoded returns nil for a file that is missing, or that was edited beyond reading. Its text is compared all the same.
func decoded[T any](data []byte) *T {
	var value T
	if json.Unmarshal(data, &value) != nil {
		return nil
	}
	return &value
}

// awsRisks tell of wider rights, and of what the next apply would replace or destroy.
func awsRisks(before, after *Snapshot) (risks []report.Risk) {
	var messages []string
	switch was, is := decoded[terraform.Data](before.files[paths.ModuleData]), decoded[terraform.Data](after.files[paths.ModuleData]); {
	case was != nil && is != nil:
		messages = slices.Concat(moduleLosses(was, is), moduleGains(was, is))
	case was != nil:
		messages = []string{"the module goes, so nothing keeps what it has made up to date, and the manifests stop using its roles and queues"}
	case is != nil && len(before.files) > 0:
		messages = []string{"the manifests start to use the module's roles, queues and image; apply generated/aws/ and publish the image before you merge"}
	default:
		messages = policyFileGains(before, after)
	}
	for _, message := range messages {
		risks = append(risks, report.Risk{Message: message})
	}
	return risks
}

func policyFileGains(before, after *Snapshot) (messages []string) {
	for _, name := range after.files.Paths() {
		if !paths.Within(name, paths.Module) || !strings.HasSuffix(name, "-policy.json") || before.files[name] == nil {
			continue
		}
		if gained := gainedRights(decoded[aws.Policy](before.files[name]), decoded[aws.Policy](after.files[name])); gained != nil {
			messages = append(messages, fmt.Sprintf("%s of %s gains %s", path.Base(name), path.Base(path.Dir(name)), some(gained)))
		}
	}
	return messages
}

// gainedRights returns the actions that are allowed on something new or under other conditions, or no longer denied.
func gainedRights(before, after *aws.Policy) (gained []string) {
	type grant struct{ effect, action, resource, condition string }
	grants := func(policy *aws.Policy) map[grant]bool {
		all := map[grant]bool{}
		if policy == nil {
			return all
		}
		for _, statement := range policy.Statement {
			for _, action := range statement.Action {
				for _, resource := range statement.Resource {
					all[grant{statement.Effect, action, resource, fmt.Sprint(statement.Condition)}] = true
				}
			}
		}
		return all
	}
	was, is := grants(before), grants(after)
	for g := range is {
		if g.effect == "Allow" && !was[g] {
			gained = append(gained, g.action)
		}
	}
	for g := range was {
		bucket, _, _ := strings.Cut(g.resource, "/")
		stillReaches := slices.ContainsFunc(slices.Collect(maps.Keys(is)), func(other grant) bool {
			return other.effect == "Allow" && (other.resource == "*" || strings.HasPrefix(other.resource+"/", bucket+"/"))
		})
		if g.effect == "Deny" && !is[g] && stillReaches {
			gained = append(gained, g.action)
		}
	}
	slices.Sort(gained)
	return slices.Compact(gained)
}

func some(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}

func added(before, after []string) []string {
	return slices.DeleteFunc(slices.Clone(after), func(item string) bool { return slices.Contains(before, item) })
}

func moduleGains(before, after *terraform.Data) (messages []string) {
	for _, name := range slices.Sorted(maps.Keys(after.Roles)) {
		was, existed := before.Roles[name]
		is := after.Roles[name]
		if gained := append(gainedRights(was.Policy, is.Policy), added(was.Managed, is.Managed)...); len(gained) > 0 {
			messages = append(messages, fmt.Sprintf("the role %s gains %s", name, some(gained)))
		}
		if existed && (was.Namespace != is.Namespace || len(added(was.Accounts, is.Accounts)) > 0) {
			messages = append(messages, fmt.Sprintf("the role %s starts to trust %s in %s", name, some(is.Accounts), is.Namespace))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after.Access)) {
		was, is := before.Access[key], after.Access[key]
		if was.Role != is.Role {
			was = terraform.Access{}
		}
		gained := added(append(slices.Clone(was.Groups), was.Policy, ""), append(slices.Clone(is.Groups), is.Policy))
		if was.Role == "" && len(gained) == 0 {
			gained = []string{"a node's rights"}
		}
		if len(gained) > 0 {
			messages = append(messages, fmt.Sprintf("%s gains %s on %s", is.Role, some(gained), is.Cluster))
		}
	}
	return messages
}
