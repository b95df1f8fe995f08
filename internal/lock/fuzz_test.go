package lock

import "testing"

func FuzzFileReadsAsItWasWritten(f *testing.F) {
	f.Add([]byte(`{"formatVersion":1,"revision":"2025-11-25","capabilities":{"tools":{}},"prompts":{"p":{"arguments":[{"name":"a"}]}},` +
		`"resources":{},"resourceTemplates":{},"tools":{"t":{"inputSchema":{"$ref":"#"},"annotations":{"readOnlyHint":true}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := decode(data)
		if err != nil {
			return
		}
		written, err := first.Encode()
		if err != nil {
			t.Fatal(err)
		}
		second, err := decode(written)
		if err != nil {
			t.Fatal(err)
		}
		if cs := Compare(first, second); len(cs) > 0 {
			t.Error(cs.Text())
		}
	})
}
