package fleet

import (
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ExternalSecrets is the operator that copies Secrets from AWS Secrets Manager.
type ExternalSecrets struct {
	Store string `json:"store"`
}

// InstallsExternalSecrets reports whether Argo CD installs the operator on a cluster. One with nothing to deliver gets none.
func (f *Fleet) InstallsExternalSecrets(cluster *Cluster) bool {
	return len(f.DeliveredSecrets(cluster)) > 0 && f.ExternalSecrets.Store == ""
}

// PrivateRepos are cloned with credentials.
type PrivateRepos struct {
	Repos  []string `json:"repos"`
	Secret string   `json:"secret"`
	AppID  string   `json:"appID"`
}

// Key is the one that its Secret must have.
func (p *PrivateRepos) Key() string {
	if p.AppID != "" {
		return PrivateKey
	}
	return TokenKey
}

// The keys of the GitHub App's Secret. Deck needs the last two to sign people in.
const (
	AppIDKey   = "app-id"
	PrivateKey = "private-key"
	HMACKey    = "hmac"
	OAuthKey   = "oauth"
	CookieKey  = "cookie"
)

// The Secrets that each hold a token under TokenKey.
const (
	SlackSecret = "slack"
	// BotSecret is cherrypicker's. It pushes to a fork of its own, which an App cannot have.
	BotSecret = "github-bot"
	TokenKey  = "token"
)

// Secret is one that a cluster needs, and that is not in git.
type Secret struct {
	Namespace, Name string
	// Keys are those that are known to be read.
	Keys []string
	// Remote is its name in Secrets Manager, if External Secrets delivers it.
	Remote string
}

// Secrets lists a cluster's, apart from the kubeconfigs.
func (f *Fleet) Secrets(cluster *Cluster) (secrets []Secret) {
	add := func(namespace, name string, byHand bool, keys ...string) {
		secret := Secret{Namespace: namespace, Name: name, Keys: keys}
		if f.ExternalSecrets != nil && !byHand {
			secret.Remote = path.Join(f.SecretsFolder(cluster), namespace, name)
		}
		if !slices.ContainsFunc(secrets, func(s Secret) bool { return s.Namespace == namespace && s.Name == name }) {
			secrets = append(secrets, secret)
		}
	}
	in := f.Installation
	if in != nil && cluster.RunsProw() {
		keys := []string{AppIDKey, PrivateKey, HMACKey}
		if f.Serves(Rerun) {
			keys = append(keys, OAuthKey, CookieKey)
		}
		add(f.ProwNamespace(), in.GitHubSecret, false, keys...)
		if f.Serves(SlackReports) || f.Serves(SlackEvents) {
			add(f.ProwNamespace(), SlackSecret, false, TokenKey)
		}
		if f.Serves(Cherrypicker) {
			add(f.ProwNamespace(), BotSecret, false, TokenKey)
		}
	}
	if !cluster.Autoscaled() {
		return secrets
	}
	if in != nil && in.PrivateRepos != nil {
		add(f.PodNamespace(), in.PrivateRepos.Secret, cluster.Offers.Secrets[in.PrivateRepos.Secret].ByHand, in.PrivateRepos.Key())
	}
	for _, name := range slices.Sorted(maps.Keys(cluster.Offers.Secrets)) {
		offer := cluster.Offers.Secrets[name]
		add(f.PodNamespace(), name, offer.ByHand || offer.Inferred)
	}
	return secrets
}

// AppSecret is the one with the GitHub App's credentials. The fleet must have an installation.
func (f *Fleet) AppSecret() Secret { return f.Secrets(f.Service())[0] }

// DeliveredSecrets are those that External Secrets brings.
func (f *Fleet) DeliveredSecrets(cluster *Cluster) []Secret {
	return slices.DeleteFunc(f.Secrets(cluster), func(s Secret) bool { return s.Remote == "" })
}

// SecretsFolder holds a cluster's secrets in Secrets Manager, and no other cluster's.
func (f *Fleet) SecretsFolder(cluster *Cluster) string {
	if f.AWS == nil {
		return checks.Shape("#AWS").Fields["name"].Default.Text + "/" + cluster.Name
	}
	return f.AWS.Name + "/" + cluster.Name
}

func (b *builder) addSecrets(pkg *tree.Node) {
	f, report, written := b.fleet, b.findings.About(diag.Subject{}), pkg.Get("externalSecrets")
	f.ExternalSecrets = decodeSection[ExternalSecrets](written, shapes().settings.Fields["externalSecrets"])
	if f.ExternalSecrets != nil && f.ExternalSecrets.Store == "" && (b.lacksAWS() || !b.hasDelivery) {
		report.Errorf(written.Pos, "externalSecrets", "installing the operator takes aws and delivery in prow/; if you run it already, name your store")
	}
	old := f.Config.Get("plank", "default_decoration_configs")
	if f.Installation != nil && f.Installation.PrivateRepos != nil && len(old.Each()) > 0 {
		report.Errorf(old.Pos, "config.plank.default_decoration_configs", "installation.privateRepos adds to default_decoration_config_entries, and Prow takes only one of the two; move these there")
	}
}
