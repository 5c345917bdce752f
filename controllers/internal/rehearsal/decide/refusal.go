package decide

import "fmt"

// Refusal is an error that another try would not mend, worded for whoever asked. Any other error may pass.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refuse formats a Refusal.
func Refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }
