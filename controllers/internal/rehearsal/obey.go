package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// orRefusal makes an answer of an error that another try would not mend.
func orRefusal(answer []string, err error) ([]string, error) {
	if refusal, ok := errors.AsType[decide.Refusal](err); ok {
		return []string{"Nothing is done: " + strings.TrimSuffix(string(refusal), ".") + "."}, nil
	}
	return answer, err
}

func (v *visit) obey(ctx context.Context, comment github.IssueComment) (answer []string, _ error) {
	if member, err := v.GitHub.IsMember(v.org, comment.User.Login); err != nil {
		return nil, err
	} else if !member {
		return nil, decide.Refusal("only members of " + v.org + " may ask")
	}
	command, err := decide.Parse(comment.Body)
	switch {
	case err != nil:
		return nil, decide.Refusal(err.Error())
	case comment.UpdatedAt.After(comment.CreatedAt): // Others can edit it, and it keeps its author.
		return nil, decide.Refusal("the comment was edited; write a new one")
	case command.Verb == decide.Abort:
		return []string{"The rehearsals are aborted."}, v.abort(ctx, "Aborted by "+comment.User.Login+".", func(decide.Run) bool { return true })
	case !v.record.WasShown(comment.CreatedAt):
		return nil, decide.Refuse("%.12s may have been pushed after the comment; look at it, and ask again", v.record.Head)
	}
	if err := errors.Join(v.needTrust(v.pull), v.absorbRuns(ctx)); err != nil {
		return nil, err
	}
	approver := &approver{visit: v, login: comment.User.Login}
	if command.Verb == decide.Skip {
		return v.skip(approver)
	}
	return v.rehearse(ctx, command, comment.ID, approver)
}

func (v *visit) skip(approver *approver) (answer []string, _ error) {
	err := v.loadChange()
	if err == nil {
		note := v.record.Skip(approver.login, v.change.candidates, approver.approves)
		return []string{note}, approver.err
	} else if !errors.As(err, new(decide.Refusal)) {
		return nil, err
	}
	// Otherwise nobody could merge the change that mends a broken base.
	if approves, lookErr := approver.approvesFile(v.Commits.Settings()); !approves {
		return nil, cmp.Or(lookErr, err)
	}
	return []string{v.record.Skip(approver.login, nil, nil)}, nil
}

func (v *visit) rehearse(ctx context.Context, command decide.Command, comment int, approver *approver) (answer []string, _ error) {
	if err := v.loadChange(); err != nil {
		return nil, err
	}
	request := decide.Request{Command: command, Comment: comment, Policy: v.policy, Candidates: v.change.candidates, Approves: approver.approves}
	against, err := v.pullToTest(command.Against)
	if err != nil {
		return nil, err
	} else if against != nil {
		request.Branch = against.Base.Ref
	}
	chosen, notes := v.record.Plan(request)
	if approver.err != nil {
		return nil, approver.err
	}
	started := 0
	for _, c := range chosen {
		if err := v.start(ctx, c, comment, against); err == nil {
			started++
		} else if refusal, ok := errors.AsType[decide.Refusal](err); ok {
			notes = append([]string{c.Title + " did not start: " + string(refusal) + "."}, notes...)
		} else {
			return nil, err
		}
	}
	return append([]string{"Started " + diag.Count(started, "rehearsal") + "."}, notes...), nil
}

func (v *visit) pullToTest(named *decide.Pull) (*github.PullRequest, error) {
	if named == nil {
		return nil, nil
	}
	pull, err := v.GitHub.GetPullRequest(named.Org, named.Repo, named.Number)
	if err != nil { // Prow's client has tried again already, and its errors do not say which would last.
		return nil, decide.Refuse("%s cannot be read: %v", named, err)
	}
	return pull, v.needTrust(pull)
}
