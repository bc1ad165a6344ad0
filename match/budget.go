package match

// A Budget bounds what the matches of one route cost together.
type Budget struct {
	// Times multiplies the limits. Less than 1 means 1.
	Times int
	// Hostnames are those that each match will be added under.
	Hostnames []string

	guards bool
}

// StartRule says that the matches which follow belong to another rule.
func (b *Budget) StartRule(guards bool) { b.guards = guards }
