package compat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// parse reads JSON that is written with single quotes.
func parse(t testing.TB, text string) any {
	t.Helper()
	v, err := jsonval.Decode([]byte(strings.ReplaceAll(text, "'", `"`)))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// differences compares sorted copies of two schemas, as a lock does.
func differences(side side, before, after any) []Difference {
	before = jsonval.Clone(before)
	after = jsonval.Clone(after)
	Sort(before)
	Sort(after)
	if side == input {
		return CompareInput(before, after)
	}
	return CompareOutput(before, after)
}

// worst is the first letter of the gravest verdict, or "-" if there is no difference.
func worst(found []Difference) string {
	gravest := Wording + 1
	for _, d := range found {
		gravest = min(gravest, d.Verdict)
	}
	return string("bcw-"[gravest])
}

// Each line has four verdicts, then two schemas. The verdicts are for an input
// and an output that change from the first to the second, then for the way back.
const schemaTable = `
bccb {'type':['string','null']} {'type':'string'}
bccb {'type':'number'} {'type':'integer'}
bccb {} {'type':'string'}
bbbb {'type':'string'} {'type':'number'}
bccb true false
bccb {'enum':['a','b']} {'enum':['a']}
bccb {'type':'string'} {'type':'string','enum':['a']}
bbbb {'const':1} {'const':2}
bbbb {'const':9007199254740993} {'const':9007199254740992}
bccb {'type':'boolean'} {'const':true}
bccb {'type':'string','maxLength':2} {'enum':['a','bc']}
bbbb {'type':'string','maxLength':1} {'enum':['a','bc']}
bccb {'minimum':1} {'minimum':2}
bccb {'minimum':1} {'exclusiveMinimum':1}
bccb {'maximum':1} {'maximum':1,'exclusiveMaximum':true}
bccb {'maximum':9007199254740993} {'maximum':9007199254740992}
bbbb {'maximum':1e999999999} {'maximum':2e999999999}
bccb {'type':'string'} {'type':'string','minLength':1}
bccb {'maxLength':5} {'maxLength':4}
bccb {'minItems':1} {'minItems':2}
bccb {'maxProperties':2} {'maxProperties':1}
bccb {'multipleOf':0.1} {'multipleOf':0.3}
bbbb {'multipleOf':2} {'multipleOf':3}
bccb {'type':'string'} {'type':'string','pattern':'a'}
bbbb {'pattern':'a'} {'pattern':'a|b'}
bccb {'type':'string'} {'type':'string','format':'uri'}
bbbb {'format':'date'} {'format':'uri'}
bccb {'uniqueItems':false} {'uniqueItems':true}
bccb {'items':{'type':'number'}} {'items':{'type':'integer'}}
bccb {'prefixItems':[{},{'type':'number'}]} {'prefixItems':[{},{'type':'integer'}]}
bccb {'prefixItems':[{}]} {'prefixItems':[{}],'items':false}
bbbb {'prefixItems':[{'type':'null'},{}]} {'prefixItems':[{},{'type':'null'}]}
bccb {'properties':{'a':{}}} {'properties':{'a':{}},'required':['a']}
ccbb {'properties':{'a':{}}} {'properties':{'a':{},'b':{'type':'string'}}}
ccbb {'additionalProperties':false} {'properties':{'b':{}},'additionalProperties':false}
bcbb {'properties':{'a':{}}} {'properties':{'a':{},'b':{}},'required':['b']}
bbbb {'additionalProperties':{'type':'null'}} {'properties':{'b':{'type':'string'}},'additionalProperties':{'type':'null'}}
bcbb {'items':{'type':'object'}} {'items':{'type':'object','properties':{'b':{'type':'string'}}}}
bcbb {'required':['b']} {'required':['b'],'properties':{'b':{'type':'string'}}}
bccb {'type':'object'} {'type':'object','additionalProperties':false}
bccb {'additionalProperties':{'type':'number'}} {'additionalProperties':{'type':'integer'}}
bccb {'properties':{'a':{'items':{'properties':{'b':{'minimum':1}}}}}} {'properties':{'a':{'items':{'properties':{'b':{'minimum':2}}}}}}
bccb {'properties':{'description':{'type':'number'}}} {'properties':{'description':{'type':'integer'}}}
ccbb {'properties':{'type':{}}} {'properties':{'type':{},'title':{},'enum':{},'required':{}}}
bccb {'$ref':'#/$defs/a','$defs':{'a':{'minimum':1}}} {'$ref':'#/$defs/a','$defs':{'a':{'minimum':2}}}
bccb {'properties':{'n':{'$ref':'#'},'v':{'minimum':1}}} {'properties':{'n':{'$ref':'#'},'v':{'minimum':2}}}
bccb {'$ref':'#x','$defs':{'a':{'$anchor':'x'}}} {'$ref':'#x','$defs':{'a':{'$anchor':'x','minimum':2}}}
bccb {'$ref':'urn:x','$defs':{'a':{'$id':'urn:x'}}} {'$ref':'urn:x','$defs':{'a':{'$id':'urn:x','minimum':2}}}
bccb {'items':{'$id':'x','$ref':'#/$defs/a','$defs':{'a':{}}},'$defs':{'a':false}} {'items':{'$id':'x','$ref':'#/$defs/a','$defs':{'a':{'minimum':2}}},'$defs':{'a':false}}
bccb {'$ref':'#x','definitions':{'a':{'$id':'#x'}}} {'$ref':'#x','definitions':{'a':{'$id':'#x','minimum':2}}}
bbbb {'$ref':'#x','$defs':{'a':{'$anchor':'x'},'b':{'$anchor':'x'}}} {'$ref':'#x','$defs':{'a':{'$anchor':'x'},'b':{'$anchor':'x','minimum':2}}}
bccb {'anyOf':[{'type':'string'},{'type':'null'}]} {'anyOf':[{'type':'string'}]}
bccb {'anyOf':[{'type':'string'},{'type':'null'}]} {'anyOf':[{'type':'null'},{'type':'string','maxLength':3}]}
bccb {'oneOf':[{'type':'string'},{'type':'null'}]} {'oneOf':[{'type':'string'}]}
bccb {'oneOf':[{'type':'object','required':['k'],'properties':{'k':{'const':1}}},{'type':'object','required':['k'],'properties':{'k':{'const':2}}}]} {'type':'object','required':['k'],'properties':{'k':{'const':1}}}
ccbb {'type':'object','oneOf':[{'required':['k'],'properties':{'k':{'const':1}}},{'required':['k'],'properties':{'k':{'const':2}}}]} {'type':'object','oneOf':[{'required':['k'],'properties':{'k':{'const':1},'b':{}}},{'required':['k'],'properties':{'k':{'const':2}}}]}
bbbb {'oneOf':[{'minimum':5},{'maximum':1}]} {'oneOf':[{'minimum':5},{'maximum':9}]}
bccb {'anyOf':[{'minimum':1},{'maximum':5}]} {'oneOf':[{'minimum':1},{'maximum':5}]}
bccb {'allOf':[{'minimum':1}]} {'allOf':[{'minimum':1},{'maximum':5}]}
bccb {} {'not':{'type':'null'}}
bbbb {'not':{'minimum':1}} {'not':{'minimum':2}}
bbbb {'not':{'$ref':'#/$defs/a'},'$defs':{'a':{'minimum':1}}} {'not':{'$ref':'#/$defs/a'},'$defs':{'a':{'minimum':2}}}
bbbb {'if':{'minimum':1},'then':{'maximum':5}} {'if':{'minimum':1},'then':{'maximum':6}}
bbbb {'$ref':'https://example.com/a'} {'$ref':'https://example.com/b'}
bbbb {'patternProperties':{'a':{}},'additionalProperties':false} {'patternProperties':{'b':{}},'additionalProperties':false}
bccb {} {'dependentRequired':{'a':['b']}}
bccb {} {'contains':{'type':'null'}}
bccb {} {'propertyNames':{'maxLength':1}}
bbbb {'type':'string'} {'type':'string','x-mcp-header':'Region'}
cccc {'default':1} {'default':2}
cccc {} {'default':null}
cccc {'default':{'enum':[1,2]}} {'default':{'enum':[2,1]}}
wwww {'description':'a'} {'description':'b'}
wwww {'anyOf':[{'type':'string','title':'a'},{'type':'null'}]} {'anyOf':[{'type':'string','title':'b'},{'type':'null'}]}
wwww {'not':{'type':'null','title':'a'}} {'not':{'type':'null','title':'b'}}
wwww {'$ref':'https://example.com/a','title':'a'} {'$ref':'https://example.com/a'}
wwww {'$ref':'#','title':'a'} {'$ref':'#'}
wwww {'$schema':'http://json-schema.org/draft-07/schema#','items':[{'type':'null'}]} {'prefixItems':[{'type':'null'}]}
---- {'required':['a','b'],'enum':[{},2],'type':['object','number']} {'required':['b','a'],'enum':[2,{}],'type':['number','object']}
---- {'oneOf':[{'minimum':1},{'maximum':5}]} {'oneOf':[{'maximum':5},{'minimum':1.0}]}
---- {'allOf':[{'pattern':'a'},{'pattern':'b'}]} {'allOf':[{'pattern':'b'}],'pattern':'a'}
---- {'type':['string']} {'type':'string'}
---- {'const':'a'} {'type':'string','enum':['a']}
---- {'enum':[1,2]} {'anyOf':[{'const':2.0},{'const':1}]}
---- {'enum':[1,2]} {'type':'integer','minimum':1,'maximum':2}
---- {'type':['string','null'],'title':'a','maxLength':1} {'anyOf':[{'type':'null'},{'type':'string','maxLength':1}],'title':'a'}
---- {'type':'integer','exclusiveMinimum':0} {'type':'integer','minimum':1}
---- {} {'minLength':0,'additionalProperties':true,'items':{},'required':[],'deprecated':false}
---- {'items':{'$ref':'#/definitions/a'},'definitions':{'a':{'type':'null','title':'a'}}} {'items':{'type':'null','title':'a'}}
---- {'$ref':'#/$defs/a','$defs':{'a':{'items':{'$ref':'#/$defs/a'}}}} {'$ref':'#/$defs/b~1','$defs':{'b/':{'items':{'$ref':'#/$defs/b~1'}}}}
---- {'properties':{'a':{'anyOf':[{'type':'string'},{'type':'null'}]},'b':{'$ref':'#/properties/a/anyOf/0'}}} {'properties':{'a':{'type':['string','null']},'b':{'type':'string'}}}
---- {'anyOf':[{'not':{}},{'type':'string'}]} {'type':'string'}
cbbc {'propertyNames':{'enum':['a']}} {'propertyNames':{'enum':['a','b']}}
cbbc {'discriminator':{'propertyName':'k'},'oneOf':[{'type':'object','properties':{'k':{'const':'a'}}},{'type':'object','properties':{'k':{'const':'b'}}}]} {'discriminator':{'propertyName':'k'},'oneOf':[{'type':'object','properties':{'k':{'const':'a'}}},{'type':'object','properties':{'k':{'const':'b'}}},{'type':'object','properties':{'k':{'const':'c'}}}]}
ccbb {'discriminator':{'propertyName':'k'},'oneOf':[{'type':'object','properties':{'k':{'const':'a'}}},{'type':'object','properties':{'k':{'const':'b'}}}]} {'discriminator':{'propertyName':'k'},'oneOf':[{'type':'object','properties':{'k':{'const':'a'},'n':{'type':'number'}}},{'type':'object','properties':{'k':{'const':'b'}}}]}
---- {'unevaluatedProperties':false} {'additionalProperties':false}`

func TestSchemaChangesAreClassified(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(schemaTable)) {
		row := strings.Fields(line)
		a, b := parse(t, row[1]), parse(t, row[2])
		got := ""
		for _, pair := range [][2]any{{a, b}, {b, a}} {
			for _, side := range []side{input, output} {
				got += worst(differences(side, pair[0], pair[1]))
			}
		}
		if got != row[0] {
			t.Errorf("got %s for %s%+v", got, line, differences(input, a, b))
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	doubling := func(level string, least int) any {
		defs := fmt.Sprintf(`'d60':{'minimum':%d}`, least)
		for i := range 60 {
			defs += fmt.Sprintf(`,'d%d':`, i) + strings.ReplaceAll(level, "@", fmt.Sprintf(`{'$ref':'#/$defs/d%d'}`, i+1))
		}
		return parse(t, `{'$ref':'#/$defs/d0','$defs':{`+defs+`}}`)
	}
	for level, why := range map[string]string{`{'properties':{'a':@,'b':@}}`: "accepts less", `{'anyOf':[@,@]}`: "too complex"} {
		found := differences(input, doubling(level, 1), doubling(level, 2))
		if worst(found) != "b" || len(found) > maxFindings || !strings.Contains(found[0].Why, why) {
			t.Errorf("%s: got %d differences, the worst of them %s", level, len(found), worst(found))
		}
	}
}
