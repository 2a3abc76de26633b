package console

// A Meter counts the bytes written to it, and announces each tenth of a transfer that is large.
type Meter struct {
	// Verb is what it says of them, such as "downloaded".
	Verb        string
	Done, Total int64
	Say         func(format string, args ...any)
}

func (m *Meter) Write(p []byte) (int, error) {
	const large = 4 << 20
	before := m.Done
	m.Done += int64(len(p))
	if m.Total >= large && m.Done*10/m.Total > before*10/m.Total {
		m.Say("%s %d%%", m.Verb, m.Done*10/m.Total*10)
	}
	return len(p), nil
}
