package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubectl/pkg/util/resource"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/volume"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// launch starts the container's process, and returns its ports by container port.
func (p *pod) launch(ctx context.Context, c *container) (*process.Process, map[int]int, error) {
	opts := p.runner.opts
	env, err := environment(ctx, opts.Cluster.Cached, p.object, c.spec)
	if err != nil {
		return nil, nil, err
	}
	in := &invocation{env: env}
	// The program takes the place of the command's first word, as it does of the image's entry point.
	for _, arg := range slices.Concat(c.spec.Command[min(1, len(c.spec.Command)):], c.spec.Args) {
		in.args = append(in.args, expand(arg, env))
	}

	dir := filepath.Join(p.dir, "containers", c.spec.Name)
	if err := os.RemoveAll(dir); err != nil { // A restarted container keeps only its volumes.
		return nil, nil, err
	}
	mounts, err := p.mounts(c.spec, filepath.Join(dir, ".subpaths"))
	if err != nil {
		return nil, nil, err
	}
	in.moveMounts(mounts)
	in.moveGitHub(c.program.GitHub, opts.GitHub)
	ports, err := in.movePorts(c.program.Ports)
	if err != nil {
		return nil, nil, err
	}
	if account, ok := mounts[serviceAccountPath]; ok {
		if err := in.addInCluster(opts.Cluster.Config.Host, account, filepath.Join(dir, ".in-cluster")); err != nil {
			return nil, nil, err
		}
	}

	environ := slices.Clone(c.program.Env)
	for name, value := range in.env {
		environ = append(environ, name+"="+value)
	}
	proxy := opts.Proxy.URL(p.object.Namespace)
	environ = append(append(environ, opts.Env...), "HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "HOSTNAME="+p.object.Name,
		"AWS_ACCESS_KEY_ID="+iam.Key(opts.Cluster.Name, p.object.Namespace, p.object.Spec.ServiceAccountName))
	started, err := process.Start(process.Spec{Path: c.program.Path, Args: in.args, Env: environ, Dir: dir, Log: c.log})
	return started, ports, err
}

// mounts returns where the files of each mount point are.
func (p *pod) mounts(spec corev1.Container, subpaths string) (map[string]string, error) {
	mounts := map[string]string{}
	for i, mount := range spec.VolumeMounts {
		point := path.Clean(mount.MountPath)
		for other := range mounts {
			if strings.HasPrefix(point, other+"/") || strings.HasPrefix(other, point+"/") {
				return nil, fmt.Errorf("the lab cannot nest the mounts %s and %s", other, point)
			}
		}
		mounts[point] = p.volumes[mount.Name].Dir()
		if mount.SubPath == "" && mount.SubPathExpr == "" {
			continue
		}
		// A subPath mount keeps the content it had when the container started.
		pinned := filepath.Join(subpaths, fmt.Sprint(i), path.Base(point))
		source, err := filepath.EvalSymlinks(filepath.Join(mounts[point], mount.SubPath))
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(pinned), 0o700), os.Link(source, pinned)); err != nil {
			return nil, fmt.Errorf("mounting %s: the lab takes only an existing file as a subPath: %w", point, err)
		}
		mounts[point] = pinned
	}
	return mounts, nil
}

// environment resolves a container's variables as a kubelet does.
func environment(ctx context.Context, c client.Reader, pod *corev1.Pod, spec corev1.Container) (map[string]string, error) {
	env := map[string]string{}
	for _, from := range spec.EnvFrom {
		var data map[string]string
		var err error
		if ref := from.ConfigMapRef; ref != nil {
			data, err = volume.ConfigMapData(ctx, c, pod.Namespace, ref.Name, ref.Optional)
		} else if ref := from.SecretRef; ref != nil {
			data, err = volume.SecretData(ctx, c, pod.Namespace, ref.Name, ref.Optional)
		}
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env[from.Prefix+key] = value
		}
	}
	for _, variable := range spec.Env {
		value, set, err := expand(variable.Value, env), true, error(nil)
		if variable.ValueFrom != nil {
			value, set, err = lookUp(ctx, c, pod, spec, variable.ValueFrom)
		}
		if err != nil {
			return nil, fmt.Errorf("variable %s: %w", variable.Name, err)
		}
		if set {
			env[variable.Name] = value
		}
	}
	return env, nil
}

func lookUp(ctx context.Context, c client.Reader, pod *corev1.Pod, spec corev1.Container, from *corev1.EnvVarSource) (value string, set bool, err error) {
	var data map[string]string
	var name, key string
	var optional *bool
	switch {
	case from.FieldRef != nil:
		value, err = volume.Field(pod, from.FieldRef)
		return value, true, err
	case from.ResourceFieldRef != nil:
		value, err = resource.ExtractContainerResourceValue(from.ResourceFieldRef, &spec)
		return value, true, err
	case from.ConfigMapKeyRef != nil:
		name, key, optional = from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional
		data, err = volume.ConfigMapData(ctx, c, pod.Namespace, name, optional)
	case from.SecretKeyRef != nil:
		name, key, optional = from.SecretKeyRef.Name, from.SecretKeyRef.Key, from.SecretKeyRef.Optional
		data, err = volume.SecretData(ctx, c, pod.Namespace, name, optional)
	default:
		return "", false, errors.New("the lab cannot resolve this kind of valueFrom")
	}
	value, set = data[key]
	if err == nil && !set && !ptr.Deref(optional, false) {
		err = fmt.Errorf("%s has no key %q", name, key)
	}
	return value, set, err
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces each $(NAME) that is defined, and $$ with $.
func expand(text string, env map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := env[match[2:len(match)-1]]; ok {
			return value
		}
		return match
	})
}
