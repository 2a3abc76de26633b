package lsp

// The part of the Language Server Protocol that lockcheck speaks.
type (
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"` // in UTF-16 code units
	}
	extent struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	location struct {
		URI   string `json:"uri"`
		Range extent `json:"range"`
	}

	// params has the parameters of every message that the server takes; each uses a few.
	params struct {
		RootURI          string `json:"rootUri"`
		WorkspaceFolders []struct {
			URI string `json:"uri"`
		} `json:"workspaceFolders"`
		Capabilities struct {
			TextDocument struct {
				Hover struct {
					ContentFormat []string `json:"contentFormat"` // the best first
				} `json:"hover"`
			} `json:"textDocument"`
		} `json:"capabilities"`
		TextDocument struct {
			URI     string `json:"uri"`
			Version int    `json:"version"`
			Text    string `json:"text"`
		} `json:"textDocument"`
		ContentChanges []contentChange `json:"contentChanges"`
		Position       position        `json:"position"`
		Range          extent          `json:"range"`
		Context        struct {
			Only []string `json:"only"`
		} `json:"context"`
	}
	contentChange struct {
		Range *extent `json:"range"` // nil for the whole text
		Text  string  `json:"text"`
	}

	initializeResult struct {
		Capabilities capabilities `json:"capabilities"`
		ServerInfo   serverInfo   `json:"serverInfo"`
	}
	capabilities struct {
		Sync       syncOptions `json:"textDocumentSync"`
		Hover      bool        `json:"hoverProvider"`
		CodeAction bool        `json:"codeActionProvider"`
	}
	syncOptions struct {
		OpenClose bool `json:"openClose"`
		Change    int  `json:"change"`
		Save      bool `json:"save"`
	}
	serverInfo struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}

	publication struct {
		URI         string       `json:"uri"`
		Version     *int         `json:"version,omitempty"`
		Diagnostics []diagnostic `json:"diagnostics"`
	}
	diagnostic struct {
		Range    extent    `json:"range"`
		Severity int       `json:"severity"`
		Code     string    `json:"code,omitempty"`
		Source   string    `json:"source"`
		Message  string    `json:"message"`
		Related  []related `json:"relatedInformation,omitempty"`
	}
	related struct {
		Location location `json:"location"`
		Message  string   `json:"message"`
	}

	codeAction struct {
		Title       string        `json:"title"`
		Kind        string        `json:"kind"`
		Diagnostics []diagnostic  `json:"diagnostics"`
		Preferred   bool          `json:"isPreferred,omitempty"`
		Edit        workspaceEdit `json:"edit"`
	}
	workspaceEdit struct {
		Changes map[string][]textEdit `json:"changes"` // by URI
	}
	textEdit struct {
		Range   extent `json:"range"`
		NewText string `json:"newText"`
	}

	hover struct {
		Contents markup `json:"contents"`
		Range    extent `json:"range"`
	}
	markup struct {
		Kind  string `json:"kind"`
		Value string `json:"value"`
	}
	shownMessage struct {
		Type    int    `json:"type"`
		Message string `json:"message"`
	}
)

const (
	incrementalSync = 2
	markdown        = "markdown"
	plainText       = "plaintext"
	quickFix        = "quickfix"

	// These serve diagnostics and messages alike.
	levelError       = 1
	levelWarning     = 2
	levelInformation = 3

	codeNotInitialized = -32002
)
