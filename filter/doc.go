// Package filter carries out the filters of Gateway API routes.
package filter
