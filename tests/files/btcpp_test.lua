local bt = require("tickwood")
local files = require("tickwood.files")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, expect, xml, refuses =
  spec.test, spec.equal, support.expect, support.xml, support.refuses

local function with(values, before)
  return {
    before = before,
    values = function()
      local copy = {}
      for key, value in pairs(values) do
        copy[key] = type(value) == "table" and { (table.unpack or unpack)(value) } or value
      end
      return copy
    end,
  }
end

local function set(key, value)
  return function(bb)
    bb[key] = value
  end
end

local SKIP = '<x _skipIf="true"/>'

-- The behaviour, the tree, the leaves' answers, and the story.
-- stylua: ignore
local CASES = {
  { "Sequence resumes, and restarts after failure", "<Sequence><a/><b/></Sequence>", { a = "S", b = "RFS" }, "a b R, b F, a b S" },
  { "Fallback resumes", "<Fallback><a/><b/></Fallback>", { a = "F", b = "RS" }, "a b R, b S" },
  { "AsyncSequence yields after an instant child only", "<AsyncSequence><a/><b/><c/></AsyncSequence>", { a = "S", b = "RS", c = "S" }, "a R, b R, b c S, a R" },
  { "AsyncSequence forgets its place on a halt", "<ReactiveSequence><g/><AsyncSequence><a/><b/></AsyncSequence></ReactiveSequence>", { g = "SFS", a = "S", b = "S" }, "g a R, g F, g a R" },
  { "AsyncFallback yields", "<AsyncFallback><a/><b/></AsyncFallback>", { a = "F", b = "F" }, "a R, b F" },
  { "SequenceWithMemory keeps its place after failure", "<SequenceWithMemory><a/><b/></SequenceWithMemory>", { a = "S", b = "FS" }, "a R, b F, b S, a R" },
  { "SequenceWithMemory keeps its place after a halt", "<ReactiveSequence><g/><SequenceWithMemory><a/><b/></SequenceWithMemory></ReactiveSequence>", { g = "SSFS", a = "S", b = "R" }, "g a R, g b R, g -b F, g b R" },
  { "ReactiveFallback halts the later child", "<ReactiveFallback><a/><b/></ReactiveFallback>", { a = "FS", b = "R" }, "a b R, a -b S" },
  { "Parallel counts successes", '<Parallel success_count="1" failure_count="2"><a/><b/></Parallel>', { a = "R", b = "RS" }, "a b R, a b -a S" },
  { "Parallel counts back from a negative threshold", '<Parallel success_count="-2" failure_count="-1"><a/><b/><c/></Parallel>', { a = "F", b = "S", c = "RS" }, "a b c R, c S" },
  { "ParallelAll waits for all", "<ParallelAll><a/><b/></ParallelAll>", { a = "F", b = "RS" }, "a b R, b F" },
  { "ParallelAll allows some failures", '<ParallelAll max_failures="2"><a/><b/></ParallelAll>', { a = "F", b = "S" }, "a b S" },
  { "IfThenElse asks once", "<IfThenElse><g/><a/><b/></IfThenElse>", { g = "SF", a = "RS", b = "F" }, "g a R, a S, g b F" },
  { "IfThenElse fails without an else", "<IfThenElse><g/><a/></IfThenElse>", { g = "RF", a = "S" }, "g R, g F" },
  { "WhileDoElse asks on every tick", "<WhileDoElse><g/><a/><b/></WhileDoElse>", { g = "SF", a = "R", b = "R" }, "g a R, g -a b R" },
  { "TryCatch runs its last child after a failure", "<TryCatch><a/><b/><c/></TryCatch>", { a = "S", b = "FS", c = "RS" }, "a b c R, c F, a b S" },
  { "Repeat stops at a failure", '<Repeat num_cycles="2"><a/></Repeat>', { a = "SSSF" }, "a R, a S, a R, a F" },
  { "Retry of -1 never gives up", '<RetryUntilSuccessful num_attempts="-1"><a/></RetryUntilSuccessful>', { a = "FFS" }, "a R, a R, a S" },
  { "KeepRunningUntilFailure fails", "<KeepRunningUntilFailure><a/></KeepRunningUntilFailure>", { a = "SF" }, "a R, a F" },
  { "Timeout halts its child", '<Timeout msec="2000"><a/></Timeout>', { a = "R" }, "a R, a R, -a F" },
  { "Timeout of 0 is off", '<Timeout msec="0"><a/></Timeout>', { a = "R" }, "a R, a R, a R" },
  { "Delay of 0 runs first", '<Delay delay_msec="0"><a/></Delay>', { a = "S" }, "R, a S" },
  { "Sleep counts milliseconds", '<Sleep msec="1500"/>', {}, "R, R, S" },
  { "RunOnce is skipped afterwards", "<Fallback><RunOnce><a/></RunOnce><b/></Fallback>", { a = "S", b = "F" }, "a S, b F" },
  { "RunOnce may repeat its result", '<RunOnce then_skip="false"><a/></RunOnce>', { a = "F" }, "a F, F" },
  { "sequences step over a skipped child", "<Sequence>" .. SKIP .. "<a/></Sequence>", { a = "S", x = "F" }, "a S" },
  { "a sequence of skipped children is skipped", "<Fallback><Inverter><Sequence>" .. SKIP .. "</Sequence></Inverter><a/></Fallback>", { a = "F", x = "S" }, "a F" },
  { "SKIPPED passes up through timers and loops", '<Sequence><Timeout msec="5"><Repeat num_cycles="3">' .. SKIP .. "</Repeat></Timeout><a/></Sequence>", { a = "S", x = "F" }, "a S" },
  { "a failure after a skip is a failure", "<Sequence><Fallback>" .. SKIP .. "<a/></Fallback><b/></Sequence>", { a = "F", b = "S", x = "S" }, "a F" },
  { "reactive nodes step over a skipped child", "<ReactiveSequence>" .. SKIP .. "<a/><b/></ReactiveSequence>", { a = "SR", b = "R", x = "F" }, "a b R, a -b R" },
  { "Parallel counts a skipped child towards all", "<Parallel>" .. SKIP .. "<a/></Parallel>", { a = "RS", x = "F" }, "a R, a S" },
  { "a skipped root succeeds", SKIP, { x = "F" }, "S" },
  { "preconditions are checked in order", '<a _successIf="1" _failureIf="1" _skipIf="1"/>', { a = "S" }, "F" },
  { "both spellings of a node are read", '<Control ID="Sequence" _collapsed="true" _skipIf="false"><Action ID="a"/><Action ID="AlwaysFailure"/></Control>', { a = "S" }, "a F" },
  { "what TinyXML-2 forgives is read", '<!-- -- ---><Sequence name="x"_successIf="2 < 1 && 1 &lt; 2"> a & b <a/></Sequence>', { a = "F" }, "a F" },
}

for _, case in ipairs(CASES) do
  test(case[1], function()
    expect(xml(case[2]), case[3], case[4])
  end)
end

test("only _while is checked again, and it halts the node", function()
  local text = xml(
    '<Sequence><a _while="go" _skipIf="stop" _onHalted="halts += 1" _post="done := 1"/><b/></Sequence>'
  )
  local run = with(
    { go = true, stop = false, halts = 0 },
    { [2] = set("stop", true), [3] = set("go", false) }
  )
  local bb = expect(text, { a = "R", b = "S" }, "a R, a R, -a b S", run)
  equal({ bb.halts, bb.done }, { 1 })
end)

test("postconditions run after the result, and _onHalted after a halt", function()
  local text =
    xml([[<ReactiveSequence><g/><a _onSuccess="s += 'S'" _onFailure="s += 'F'" _post="s += '.'"
    _onHalted="s += 'H'"/></ReactiveSequence>]])
  equal(
    expect(text, { g = "SSSF", a = "SFR" }, "g a S, g a F, g a R, g -a F", with({ s = "" })).s,
    "S.F.H"
  )
end)

test("Precondition is not checked while its child runs", function()
  local text = xml('<Precondition if="go" else="SUCCESS"><a/></Precondition>')
  expect(text, { a = "RF" }, "a R, a F, S", with({ go = true }, { [2] = set("go", false) }))
end)

test("Switch compares texts and numbers on each tick, and halts a displaced branch", function()
  local text = xml('<Switch2 variable="{v}" case_1="up" case_2="2.0"><a/><b/><c/></Switch2>')
  expect(
    text,
    { a = "R", b = "R", c = "R" },
    "c R, -c a R, -a b R",
    with({}, { [2] = set("v", "up"), [3] = set("v", 2) })
  )
end)

test("counts and times may come from the blackboard", function()
  local text = xml('<Sequence><Repeat num_cycles="{n}"><a/></Repeat><Sleep msec="{t}"/></Sequence>')
  expect(text, { a = "S" }, "a R, a R, S", with({ n = "2", t = 1000 }))
  spec.raises(function()
    bt.Parse(text, { a = bt.Succeed() })()
  end, 'the key "n", for the port num_cycles')
end)

test("a loop takes one item a run, from a text or from a list that it uses up", function()
  local body = '<LoopInt queue="%s" value="{v}"><Script code="sum += v"/></LoopInt>'
  equal(expect(xml(body:format("1;20")), {}, "R, R, S, R", with({ sum = 0 })).sum, 22)
  local bb = expect(xml(body:format("{q}")), {}, "R, R, S, S", with({ sum = 0, q = { 3, 4 } }))
  equal({ bb.sum, bb.q }, { 7, {} })
end)

test("the update nodes notice a new value", function()
  local run = with({}, { [2] = set("k", 1), [4] = set("k", 2) })
  expect(xml('<WasEntryUpdated entry="k"/>'), {}, "F, S, F, S", run)
  expect(
    xml('<WaitValueUpdate entry="{k}"><a/></WaitValueUpdate>'),
    { a = "F" },
    "R, a F, R, a F",
    run
  )
end)

test("SetBlackboard stores texts, copies keys, and keeps an entry's type", function()
  local bb = expect(
    xml(
      [[<Sequence><SetBlackboard output_key="s" value="1"/><SetBlackboard output_key="n" value="{s}"/>
    <UnsetBlackboard key="gone"/></Sequence>]]
    ),
    {},
    "S",
    with({ n = 0, gone = 1 })
  )
  equal({ bb.s, bb.n, bb.gone }, { "1", 1 })
end)

local function subtree(body, id)
  return ('<BehaviorTree ID="%s">%s</BehaviorTree>'):format(id or "Sub", body)
end

test(
  "a subtree has its own board, with remapped keys, literals and the model's defaults",
  function()
    local model =
      '<TreeNodesModel><SubTree ID="Sub"><input_port name="d" default="100"/></SubTree></TreeNodesModel>'
    local sub = subtree('<Script code="n += 1; out := n + same + d + @top; mine := 1"/>')
    local text = xml('<SubTree ID="Sub" n="1" out="{result}" same="{=}"/>', sub .. model)
    local bb = expect(text, {}, "S, S", with({ same = 10, top = 1000 }))
    equal({ bb.result, bb.mine, bb.n, bb.out }, { 1113 })
  end
)

test("_autoremap shares all but literals and keys with an underscore", function()
  local text = xml(
    '<SubTree ID="Sub" _autoremap="true" n="5"/>',
    subtree('<Script code="x := y + n; _p := 1"/>')
  )
  local bb = expect(text, {}, "S", with({ y = 1, n = 70 }))
  equal({ bb.x, bb.n, bb._p }, { 6, 70 })
end)

test("a nested subtree can map a port to the root's board", function()
  local trees = subtree('<SubTree ID="Inner" p="{@top}"/>')
    .. subtree('<Script code="p += 1"/>', "Inner")
  equal(expect(xml('<SubTree ID="Sub"/>', trees), {}, "S", with({ top = 1 })).top, 2)
end)

test("SKIPPED passes out of a subtree, which may be called by a bare tag", function()
  expect(xml("<Fallback><Sub/><a/></Fallback>", subtree(SKIP)), { a = "F", x = "S" }, "a F")
end)

test("to a game's own parent, a skipped child succeeds", function()
  local leaves = { All = bt.Sequencer() }
  expect(
    xml("<Fallback><All>" .. SKIP .. "<a/></All><b/></Fallback>"),
    { a = "F", b = "S", x = "F" },
    "a b S",
    { leaves = leaves }
  )
end)

test("version 3 remaps without braces, and its SequenceStar forgets on a halt", function()
  local sub = subtree('<SetBlackboard output_key="{p}" value="hi"/>')
  equal(expect(xml('<SubTree ID="Sub" p="k"/>', sub, 3), {}, "S").k, "hi")
  equal(expect(xml('<SubTree ID="Sub" __shared_blackboard="true"/>', sub, 3), {}, "S").p, "hi")
  equal(expect(xml('<SubTreePlus ID="Sub" p="k"/>', sub, 3), {}, "S").k, nil)
  local star =
    xml("<ReactiveSequence><g/><SequenceStar><a/><b/></SequenceStar></ReactiveSequence>", nil, 3)
  expect(star, { g = "SSFS", a = "S", b = "FR" }, "g a b F, g b R, g -b F, g a b R")
  local check =
    '<BlackboardCheckInt value_A="{v}" value_B="1" return_on_mismatch="SUCCESS"><a/></BlackboardCheckInt>'
  expect(xml(check, nil, 3), { a = "R" }, "a R, -a S", with({ v = 1 }, { [2] = set("v", 2) }))
  expect(
    xml('<Parallel success_threshold="1"><a/><b/></Parallel>', nil, 3),
    { a = "R", b = "S" },
    "a b -a S"
  )
end)

test("a file that states no version is version 4 if it uses what only that has", function()
  local text = xml('<SubTree ID="Sub" p="k"/>', subtree('<Script code="@seen := p"/>'), 3)
  equal(expect(text, {}, "S", with({ k = 1 })).seen, "k")
  local run = with({ k = 1 })
  run.options = { dialect = "3" }
  equal(expect(text, {}, "S", run).seen, 1)
end)

test("functions and Templates read and write ports", function()
  local text = xml('<Add a="{x}" b="2" sum="{y}"/>')
  local function add(_, _, _, ports)
    ports.sum = ports.a + tonumber(ports.b)
    return true
  end
  local template = bt.Template(function(args)
    equal(args, { a = "{x}", b = "2", sum = "{y}" })
    return bt.Do(function(_, bb)
      files.Output(bb, args.sum, files.Input(bb, args.a) + tonumber(files.Input(bb, args.b)))
    end)
  end)
  for _, leaf in ipairs({ add, template }) do
    local run = with({ x = 1 })
    run.leaves = { Add = leaf }
    equal(expect(text, {}, "S", run).y, 3)
  end
end)

test("the main tree is the one named, or else the one that no other uses", function()
  local trees = subtree("<AlwaysFailure/>")
    .. subtree('<Inverter><SubTree ID="Sub"/></Inverter>', "Top")
  expect("<root>" .. trees .. "</root>", {}, "S")
  expect("<root>" .. trees .. "</root>", {}, "F", { options = { tree = "Sub" } })
  refuses(
    "<root>" .. trees .. subtree("<a/>", "Other") .. "</root>",
    "several trees (Other, Sub, Top)"
  )
end)

test("with stub, the keys that the game would have set read as 0", function()
  local text =
    xml('<Sequence><Count n="{n}"/><Sleep msec="{t}"/><ScriptCondition code="n == 0"/></Sequence>')
  expect(text, {}, "S", { options = { stub = true } })
end)

test("what cannot be kept is refused by name", function()
  refuses(xml('<TryCatch catch_on_halt="true"><a/><b/></TryCatch>'), "catch_on_halt cannot be kept")
  refuses(xml("<ManualSelector><a/></ManualSelector>"), "ManualSelector asks a person")
  refuses(xml("<a/>", '<include ros_pkg="p" path="x.xml"/>'), "ros_pkg")
  refuses(xml('<Parallel success_count="3"><a/></Parallel>'), "only 1 children")
  refuses(xml("<Inverter><a/><b/></Inverter>"), "takes exactly one child, and has 2")
end)

spec.test("drawings and explanations show an imported node as its file has it", function()
  local agent = bt.Parse([[<root BTCPP_format="4"><BehaviorTree ID="T"><Sequence>
    <Script code="hp := 60"/><AlwaysSuccess name="heal" _skipIf="hp > 50"/>
  </Sequence></BehaviorTree></root>]]):Spawn()
  agent:Trace(true):Tick()
  spec.equal(
    agent:Draw(),
    table.concat({
      "1. SkippedIsSuccess [success]",
      "└─ 2. Sequence [success]",
      '   ├─ 3. Script(code = "hp := 60") [success]',
      '   └─ 4. Conditions(_skipIf = "hp > 50") [failure]',
      '      └─ Succeed "heal"',
    }, "\n")
  )
  spec.contains(agent:Explain("heal"), 'never reached, because `Conditions(_skipIf = "hp > 50")`')
end)
