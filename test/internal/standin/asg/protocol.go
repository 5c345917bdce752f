package asg

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// Fault is a way for one call to go wrong.
type Fault string

// The errors that a client should retry, and calls that take effect but whose reply is lost: at once
// with LostReply, and with NoReply when the client gives up.
const (
	Throttling                Fault = "Throttling"
	ScalingActivityInProgress Fault = "ScalingActivityInProgress"
	ResourceContention        Fault = "ResourceContention"
	AccessDenied              Fault = "AccessDenied"
	LostReply                 Fault = "LostReply"
	NoReply                   Fault = "NoReply"
)

// Call is a request that the API received.
type Call struct {
	Action string
	// App is the application ID of the client's SDK, if it has one.
	App    string
	Params url.Values
	// Code is the error's code, or empty if the call took effect.
	Code string
}

// Inject makes the next calls of an action, such as "SetDesiredCapacity", fail, one for each fault.
func (c *Cloud) Inject(action string, faults ...Fault) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults[action] = append(c.faults[action], faults...)
}

// InjectFor makes the next calls to terminate one instance fail, and no others.
func (c *Cloud) InjectFor(instanceID string, faults ...Fault) {
	c.Inject("TerminateInstanceInAutoScalingGroup"+instanceID, faults...)
}

// InjectFrom is Inject for only the client whose SDK has this application ID.
func (c *Cloud) InjectFrom(app, action string, faults ...Fault) { c.Inject(app+"/"+action, faults...) }

// Throttle refuses, for a while, every call of the client whose SDK has this application ID.
func (c *Cloud) Throttle(app string, length time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.throttled[app] = time.Now().Add(length)
}

// Calls returns the requests so far for an action, in order.
func (c *Cloud) Calls(action string) []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.calls), func(call Call) bool { return call.Action != action })
}

type apiError struct {
	Code, Message string
}

func (e apiError) Error() string { return e.Code + ": " + e.Message }

// invalid is AWS's one code for every refusal. Only the text tells them apart.
func invalid(format string, args ...any) error {
	return apiError{"ValidationError", fmt.Sprintf(format, args...)}
}

func groupNotFound(name string) error {
	return invalid("AutoScalingGroup name not found - AutoScalingGroup '%s' not found", name)
}

// serve speaks AWS's query protocol: a form in, XML out.
func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	action := r.Form.Get("Action")
	_, app, _ := strings.Cut(r.UserAgent(), " app/")
	app, _, _ = strings.Cut(app, " ")
	result, fault, err := c.call(r, app, action)
	if fault == NoReply {
		<-r.Context().Done()
	}
	if fault == LostReply || fault == NoReply {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "text/xml")
	if failure, ok := errors.AsType[apiError](err); ok {
		status := http.StatusBadRequest
		if fault == ResourceContention {
			status = http.StatusInternalServerError
		}
		w.WriteHeader(status)
		writeXML(w, "ErrorResponse", "Error", failure)
		return
	}
	writeXML(w, action+"Response", action+"Result", result)
}

func (c *Cloud) call(r *http.Request, app, action string) (result any, fault Fault, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	form := r.Form
	if time.Now().Before(c.throttled[app]) {
		fault = Throttling
	}
	for _, key := range []string{action + form.Get("InstanceId"), app + "/" + action, action} {
		if queue := c.faults[key]; len(queue) > 0 && fault == "" {
			fault, c.faults[key] = queue[0], queue[1:]
		}
	}
	switch denial := c.authorize(r, action); {
	case denial != nil:
		err = apiError{string(AccessDenied), denial.Error()}
	case fault != "" && fault != LostReply && fault != NoReply:
		err = apiError{string(fault), "injected by the lab"}
	case action == "DescribeAutoScalingGroups":
		result, err = c.describeGroups(form)
	case action == "DescribeAutoScalingInstances":
		result, err = c.describeInstances(form)
	case action == "SetDesiredCapacity":
		result, err = struct{}{}, c.setDesiredCapacity(form)
	case action == "TerminateInstanceInAutoScalingGroup":
		result, err = c.terminateInstance(form)
	default:
		err = apiError{"InvalidAction", "the stand-in lacks the action " + action}
	}
	failure, _ := errors.AsType[apiError](err)
	c.calls = append(c.calls, Call{Action: action, App: app, Params: form, Code: failure.Code})
	return result, fault, err
}

// authorize passes over a call about an instance that is gone, which has no group and so gets its own error.
func (c *Cloud) authorize(r *http.Request, action string) error {
	request := iam.Request{Action: "autoscaling:" + action, Resource: "*"}
	for _, g := range c.groups {
		hasInstance := slices.ContainsFunc(g.instances, func(in *instance) bool { return in.id == r.Form.Get("InstanceId") })
		if hasInstance || g.Name == r.Form.Get("AutoScalingGroupName") {
			request.Resource, request.Tags = g.Name, g.tags()
		}
	}
	if r.Form.Has("InstanceId") && request.Tags == nil {
		return nil
	}
	return c.authority.Check(r, request)
}

func writeXML(w http.ResponseWriter, outer, inner string, body any) {
	encoder := xml.NewEncoder(w)
	start := xml.StartElement{Name: xml.Name{Local: outer}}
	// A failure here means that the client has gone.
	_ = errors.Join(encoder.EncodeToken(start), encoder.EncodeElement(body, xml.StartElement{Name: xml.Name{Local: inner}}),
		encoder.EncodeToken(start.End()), encoder.Close())
}

// members reads a list, which is sent as NAME.member.1, NAME.member.2 and so on.
func members(form url.Values, name string) []string {
	var list []string
	for i := 1; form.Has(member(name, i)); i++ {
		list = append(list, form.Get(member(name, i)))
	}
	return list
}

func member(name string, i int) string { return name + ".member." + strconv.Itoa(i) }

// page returns one page of items, 50 unless MaxRecords says otherwise, and the next token.
func page[T any](form url.Values, items []T, limit int) ([]T, string, error) {
	start, size := 0, 50
	var err error
	if form.Has("MaxRecords") {
		if size, err = strconv.Atoi(form.Get("MaxRecords")); err != nil || size < 1 || size > limit {
			return nil, "", invalid("MaxRecords must be between 1 and %d", limit)
		}
	}
	if form.Has("NextToken") {
		if start, err = strconv.Atoi(form.Get("NextToken")); err != nil || start < 0 {
			return nil, "", apiError{"InvalidNextToken", "The token '" + form.Get("NextToken") + "' is invalid."}
		}
	}
	items = items[min(start, len(items)):]
	if len(items) <= size {
		return items, "", nil
	}
	return items[:size], strconv.Itoa(start + size), nil
}
