package jobdiff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// powers are what a container can do.
type powers struct {
	granted []grant
	// withheld are what a container has unless something keeps it from them.
	withheld []grant
}

const (
	rightToRoot     grant = "the right to run as root"
	privileged      grant = "the privilege privileged: true"
	escalation      grant = "the privilege allowPrivilegeEscalation: true"
	noSeccomp       grant = "the privilege seccompProfile: Unconfined"
	allCapabilities grant = "the runtime's default capabilities"
	accountToken    grant = "the token of its service account"
)

func (p *powers) grantIf(holds bool, g grant) {
	if holds {
		p.granted = append(p.granted, g)
	}
}

func (p *powers) withholdIf(holds bool, g grant) {
	if holds {
		p.withheld = append(p.withheld, g)
	}
}

func (p powers) since(before powers) (gains []grant) {
	for _, g := range p.granted {
		if !g.isAmong(before.granted) {
			gains = append(gains, g)
		}
	}
	for _, g := range before.withheld {
		stillDropped := g.isCapability() && slices.Contains(p.withheld, allCapabilities)
		if !slices.Contains(p.withheld, g) && !stillDropped {
			gains = append(gains, g)
		}
	}
	// A privileged container had all of these, whatever its other fields said.
	if slices.Contains(before.granted, privileged) {
		gains = slices.DeleteFunc(gains, func(g grant) bool {
			return g.isCapability() || slices.Contains([]grant{escalation, noSeccomp, allCapabilities}, g)
		})
	}
	return gains
}

// powers follows the kubelet: a container's own setting goes over the pod's, field by field.
func (c *container) powers() (p powers, err error) {
	own, pod := ptr.Deref(c.SecurityContext, corev1.SecurityContext{}), ptr.Deref(c.pod.SecurityContext, corev1.PodSecurityContext{})
	user, group := cmp.Or(own.RunAsUser, pod.RunAsUser), cmp.Or(own.RunAsGroup, pod.RunAsGroup)
	p.withholdIf(isTrue(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot)) || ptr.Deref(user, 0) != 0, rightToRoot)
	p.grantIf(user != nil && *user == 0, "the privilege runAsUser: 0")
	p.grantIf(group != nil && *group == 0, "the privilege runAsGroup: 0")
	p.withholdIf(ptr.Deref(group, 0) != 0, "the right to run as group 0")
	p.grantIf(slices.Contains(pod.SupplementalGroups, 0) || ptr.Deref(pod.FSGroup, -1) == 0, "membership of group 0")
	p.grantIf(isTrue(own.Privileged), privileged)
	p.grantIf(isTrue(own.AllowPrivilegeEscalation), escalation)
	p.withholdIf(isFalse(own.AllowPrivilegeEscalation), escalation)
	p.withholdIf(isTrue(own.ReadOnlyRootFilesystem), "write access to its root file system")
	p.grantIf(ptr.Deref(own.ProcMount, "") == corev1.UnmaskedProcMount, "the privilege procMount: Unmasked")
	if profile := cmp.Or(own.SeccompProfile, pod.SeccompProfile); profile != nil {
		p.grantIf(profile.Type == corev1.SeccompProfileTypeUnconfined, noSeccomp)
		p.withholdIf(profile.Type != corev1.SeccompProfileTypeUnconfined, noSeccomp)
	}
	if profile := cmp.Or(own.AppArmorProfile, pod.AppArmorProfile); profile != nil {
		p.grantIf(profile.Type == corev1.AppArmorProfileTypeUnconfined, "the privilege appArmorProfile: Unconfined")
		p.withholdIf(profile.Type == corev1.AppArmorProfileTypeLocalhost, grant("freedom from the AppArmor profile "+ptr.Deref(profile.LocalhostProfile, "")))
	}
	if options := cmp.Or(own.SELinuxOptions, pod.SELinuxOptions); options != nil {
		p.grantIf(options.Type != "", grant("the SELinux type "+options.Type))
	}
	var none corev1.WindowsSecurityContextOptions
	p.grantIf(isTrue(cmp.Or(ptr.Deref(own.WindowsOptions, none).HostProcess, ptr.Deref(pod.WindowsOptions, none).HostProcess)), "the privilege hostProcess: true")
	p.addCapabilities(ptr.Deref(own.Capabilities, corev1.Capabilities{}))

	p.withholdIf(isFalse(c.pod.AutomountServiceAccountToken), accountToken)
	p.withholdIf(isFalse(c.pod.HostUsers), "the node's user namespace")
	p.withholdIf(c.pod.RuntimeClassName != nil, grant("a runtime other than "+ptr.Deref(c.pod.RuntimeClassName, "")))
	for _, sysctl := range pod.Sysctls {
		p.granted = append(p.granted, grant("the sysctl "+sysctl.Name))
	}
	if c.own {
		err = p.addReach(c)
	}
	return p, err
}

func (p *powers) addCapabilities(capabilities corev1.Capabilities) {
	// The runtime takes a name in any case.
	named := func(c corev1.Capability) grant {
		return grant(capability + " " + strings.TrimPrefix(strings.ToUpper(string(c)), "CAP_"))
	}
	for _, c := range capabilities.Drop {
		if strings.EqualFold(string(c), "ALL") {
			p.withheld = append(p.withheld, allCapabilities)
		} else {
			p.withheld = append(p.withheld, named(c))
		}
	}
	for _, c := range capabilities.Add {
		p.grantIf(!slices.Contains(p.withheld, named(c)), named(c))
	}
}

// addReach adds the secrets and the node's paths that are in the container, and not merely in its pod.
func (p *powers) addReach(c *container) error {
	reach := []any{c.Env, c.EnvFrom}
	for _, mount := range c.VolumeMounts {
		i := slices.IndexFunc(c.pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		if i < 0 {
			continue
		}
		switch volume := c.pod.Volumes[i]; {
		case volume.HostPath != nil:
			mounted := path.Join(volume.HostPath.Path, mount.SubPath)
			p.granted = append(p.granted, grant(nodePath+" "+mounted))
			p.grantIf(!mount.ReadOnly, grant(writeAccess+nodePath+" "+mounted))
			p.grantIf(ptr.Deref(mount.MountPropagation, "") == corev1.MountPropagationBidirectional, grant("the right to mount on the node under "+mounted))
		case volume.Secret != nil:
			p.addSecret(volume.Secret.SecretName, volume.Secret.Items, mount.SubPath)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					p.addSecret(source.Secret.Name, source.Secret.Items, mount.SubPath)
				} else {
					reach = append(reach, source)
				}
			}
		default:
			reach = append(reach, volume)
		}
	}
	fields, err := tree.FromGo(reach)
	p.granted = append(p.granted, grantsIn(fields)...)
	return err
}

// addSecret adds the keys that a mount shows, or else the whole secret.
func (p *powers) addSecret(name string, items []corev1.KeyToPath, subPath string) {
	if len(items) == 0 && subPath != "" {
		items = []corev1.KeyToPath{{Key: subPath, Path: subPath}}
	}
	p.grantIf(len(items) == 0, grant(secret+" "+name))
	for _, item := range items {
		p.grantIf(subPath == "" || strings.HasPrefix(item.Path+"/", path.Clean(subPath)+"/"), grant(keyOfSecret(item.Key)+" "+name))
	}
}

func isTrue(b *bool) bool  { return b != nil && *b }
func isFalse(b *bool) bool { return b != nil && !*b }
