// Package retry carries out the retries, timeouts and retry budgets of
// Gateway API.
package retry
