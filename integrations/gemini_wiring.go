package integrations

var geminiWiring = Wiring{}
