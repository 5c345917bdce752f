package health

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheus "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
)

const (
	// queryRange bounds the samples that one query loads.
	queryRange    = 6 * time.Hour
	maxReplyBytes = 256 << 20
)

// podContainer is one container of one pod.
type podContainer struct{ Pod, Name string }

// containerUsage is what a container used. Zero means that nothing is known.
type containerUsage struct {
	// PeakCores is the highest mean over three minutes.
	PeakCores, PeakBytes float64
	// CPUMinutes and MemoryMinutes say for how long each was measured.
	CPUMinutes, MemoryMinutes float64
	// Periods are the scheduler's in which it ran, and ThrottledPeriods those in which it met its CPU limit.
	Periods, ThrottledPeriods float64
}

// span is when a pod ran.
type span struct{ Start, End time.Time }

type usageQuery struct {
	// template takes a selector and a range.
	metric, template string
	record           func(u *containerUsage, value float64)
	// needsLimit says that only containers with a CPU limit have the metric.
	needsLimit bool
}

const (
	cpuSeconds = "container_cpu_usage_seconds_total"
	workingSet = "container_memory_working_set_bytes"
)

var usageQueries = []usageQuery{
	{metric: workingSet, template: "max_over_time(%s[%s])", record: func(u *containerUsage, v float64) { u.PeakBytes = max(u.PeakBytes, v) }},
	{metric: workingSet, template: "count_over_time(last_over_time(%s[1m])[%s:1m])", record: func(u *containerUsage, v float64) { u.MemoryMinutes += v }},
	{metric: cpuSeconds, template: "max_over_time(rate(%s[3m])[%s:1m])", record: func(u *containerUsage, v float64) { u.PeakCores = max(u.PeakCores, v) }},
	{metric: cpuSeconds, template: "count_over_time(last_over_time(%s[1m])[%s:1m])", record: func(u *containerUsage, v float64) { u.CPUMinutes += v }},
	{metric: "container_cpu_cfs_periods_total", template: "increase(%s[%s])", record: func(u *containerUsage, v float64) { u.Periods += v }, needsLimit: true},
	{metric: "container_cpu_cfs_throttled_periods_total", template: "increase(%s[%s])", record: func(u *containerUsage, v float64) { u.ThrottledPeriods += v }, needsLimit: true},
}

// readUsage returns the usage of a namespace's containers over the spans. If a reply fails or is partial,
// it returns none, since what is missing may be the peak. unmeasured names metrics that it could do without.
func readUsage(ctx context.Context, address string, headers http.Header, namespace string, spans []span) (all map[podContainer]containerUsage, unmeasured []string, err error) {
	server, err := url.Parse(address)
	if err != nil || server.Host == "" || !slices.Contains([]string{"http", "https"}, server.Scheme) {
		return nil, nil, errors.New("the address of a Prometheus is not an http or https URL")
	}
	client, err := api.NewClient(api.Config{Address: address, RoundTripper: prometheusTransport{server.Host, headers}})
	if err != nil {
		return nil, nil, err
	}
	all = map[podContainer]containerUsage{}
	ends := queryEnds(spans)
	for _, q := range usageQueries {
		series := 0
		for _, end := range ends {
			vector, err := q.ask(ctx, prometheus.NewAPI(client), namespace, end)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: asking for %s up to %s: %w", server.Redacted(), q.metric, end.Format(time.RFC3339), err)
			}
			for _, sample := range vector {
				key := podContainer{string(sample.Metric["pod"]), string(sample.Metric["container"])}
				u := all[key]
				q.record(&u, float64(sample.Value))
				all[key] = u
			}
			series += len(vector)
		}
		if series == 0 && q.needsLimit {
			unmeasured = append(unmeasured, q.metric)
		} else if series == 0 {
			return nil, nil, fmt.Errorf("%s: the reply is empty: it has no %s for the namespace %s at the time of the runs", server.Redacted(), q.metric, namespace)
		}
	}
	return all, unmeasured, nil
}

func (q usageQuery) ask(ctx context.Context, server prometheus.API, namespace string, end time.Time) (model.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	selector := fmt.Sprintf(`%s{namespace=%q, container!="", container!="POD"}`, q.metric, namespace)
	// A container has several series if it is scraped twice, or its job was revived.
	text := "max by (pod, container) (" + fmt.Sprintf(q.template, selector, model.Duration(queryRange)) + ")"
	value, warnings, _, err := server.Query(ctx, text, end)
	if err != nil {
		return nil, err
	}
	if len(warnings) > 0 {
		return nil, fmt.Errorf("the reply may be partial: %s", strings.Join(warnings, "; "))
	}
	vector, ok := value.(model.Vector)
	if !ok || slices.ContainsFunc(vector, isNoAmount) {
		return nil, errors.New("the reply is not a list of amounts")
	}
	return vector, nil
}

func isNoAmount(s *model.Sample) bool {
	if s == nil {
		return true
	}
	value := float64(s.Value)
	return value < 0 || math.IsNaN(value) || math.IsInf(value, 0)
}

// queryEnds skips the time in which nothing ran, as between snapshots.
func queryEnds(spans []span) []time.Time {
	// No job runs this long, but a ProwJob with no start time seems to.
	const longest = 7 * 24 * time.Hour
	ends := map[time.Time]bool{}
	for _, ran := range spans {
		start := ran.End.Add(-min(ran.End.Sub(ran.Start), longest))
		for at := start.UTC().Truncate(queryRange); !at.After(ran.End); at = at.Add(queryRange) {
			ends[at.Add(queryRange)] = true
		}
	}
	return slices.SortedFunc(maps.Keys(ends), time.Time.Compare)
}

// prometheusTransport bounds each reply, and sends the headers to no other host, as one may be a token.
type prometheusTransport struct {
	host    string
	headers http.Header
}

func (t prometheusTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host == t.host {
		request = request.Clone(request.Context())
		maps.Copy(request.Header, t.headers)
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReplyBytes)
	}
	return reply, err
}
