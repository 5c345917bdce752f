package cluster

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// ExitCodeAnnotation ends a running pod: its containers exit with the annotation's value.
const ExitCodeAnnotation = "lab.bowsprit.dev/exit-code"

// HostAlias is the address at which a virtual machine under QEMU reaches the host's loopback.
const HostAlias = "10.0.2.2"

// Files in the cluster's folder, which is every process's working folder.
const (
	certFile        = "server.crt"
	keyFile         = "server.key"
	signingKeyFile  = "service-accounts.key"
	tokensFile      = "tokens.csv"
	kubeconfigFile  = "kubeconfig"
	stagesFile      = "stages.yaml"
	auditPolicyFile = "audit-policy.yaml"
	auditLogFile    = "audit.log"
)

//go:embed stages.yaml
var stages string

func (c *Cluster) writeFiles(server string) error {
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey("127.0.0.1", []net.IP{net.ParseIP(HostAlias)}, nil)
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	c.impersonator = rand.Text()
	c.Config = &rest.Config{
		Host:            server,
		BearerToken:     rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{CAData: certPEM},
		QPS:             -1,
	}
	kubeconfig, err := clientcmd.Write(Kubeconfig(c))
	if err != nil {
		return err
	}
	realImages, err := json.Marshal(append([]string{}, c.opts.RealImages...))
	if err != nil {
		return err
	}

	if err := os.MkdirAll(c.opts.Dir, 0o700); err != nil {
		return err
	}
	for name, data := range map[string][]byte{
		certFile:        certPEM,
		keyFile:         keyPEM,
		signingKeyFile:  signingKey,
		kubeconfigFile:  kubeconfig,
		auditPolicyFile: []byte(auditPolicy),
		stagesFile:      []byte(strings.ReplaceAll(stages, "REAL_IMAGES", string(realImages))),
		tokensFile: fmt.Appendf(nil, "%s,admin,admin,system:masters\n%s,impersonator,impersonator,system:masters\n",
			c.Config.BearerToken, c.impersonator),
	} {
		if err := os.WriteFile(filepath.Join(c.opts.Dir, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Kubeconfig has an administrator's context for each cluster, named as the cluster. The first is current.
func Kubeconfig(clusters ...*Cluster) clientcmdapi.Config {
	config := *clientcmdapi.NewConfig()
	for _, c := range clusters {
		config.Clusters[c.Name] = &clientcmdapi.Cluster{Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}
		config.AuthInfos[c.Name] = &clientcmdapi.AuthInfo{Token: c.Config.BearerToken}
		config.Contexts[c.Name] = &clientcmdapi.Context{Cluster: c.Name, AuthInfo: c.Name}
	}
	config.CurrentContext = clusters[0].Name
	return config
}

// KubeconfigAs returns a kubeconfig file with one context, named as the cluster, that has only the
// rights of the user and groups. It stands for an EKS access entry. The user may also be a service
// account, system:serviceaccount:NAMESPACE:NAME, which need not exist yet.
func (c *Cluster) KubeconfigAs(user string, groups ...string) ([]byte, error) {
	config := Kubeconfig(c)
	config.AuthInfos[c.Name] = &clientcmdapi.AuthInfo{Token: c.impersonator, Impersonate: user, ImpersonateGroups: groups}
	return clientcmd.Write(config)
}
