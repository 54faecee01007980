local Desk = require("editor.desk")
local spec = require("support.spec")

local GUARD = Desk.file(
  [[{"type": "ReactiveSelector", "children": [
    {"leaf": "flee", "while": "hp < 25"},
    {"tree": "fight", "while": {"leaf": "sees"}},
    {"type": "WaitFor", "event": "noise", "key": "clue"}]}]],
  '"trees": {"fight": {"type": "Sequencer", "children": ["aim", "shoot"]}}'
)

local function trying(desk, text)
  return function(action, fields)
    fields = fields or {}
    fields.action, fields.text, fields.dt = action, fields.text or text, 0.5
    return desk:ask("try", fields)
  end
end

Desk.test(
  "keys, events and the stubs' answers steer the tree, and Explain tells how",
  function(desk)
    desk:serve("a.json", GUARD)
    local try = trying(desk, GUARD)
    spec.contains(try("step").fault, "hp")
    try("set", { key = "hp", value = "80" })
    local view = try("step", { node = "/root/children/0" })
    spec.contains(view.explanation, "`hp < 25` was false, with hp = 80")
    spec.equal(view.looks["/root/children/2"].status, "running")
    try("send", { event = "noise", value = "{x = 1}" })
    spec.equal(try("step").keys, { hp = "80", clue = "{x = 1}" })

    try("answer", { name = "sees", answer = "true" })
    view = try("step")
    spec.equal(
      { view.looks["/root/children/1"].status, view.looks["/trees/fight/children/0"].status },
      { "running", "running" }
    )
    try("step")
    spec.equal(try("step").looks["/trees/fight/children/1"].status, "running")
    try("answer", { name = "shoot", answer = "fails" })
    spec.equal(try("step").looks["/root/children/1"].status, "failure")

    view = try("reset")
    spec.equal({ view.ticks, view.keys }, { 0, { hp = "80" } })
  end
)

Desk.test(
  "after an edit the try-out carries on, and a broken one leaves it as it was",
  function(desk)
    local text = Desk.file('{"type": "Wait", "name": "nap", "seconds": 1}')
    desk:serve("a.json", text)
    local try = trying(desk, text)
    try("step")
    try("step")
    spec.contains(
      desk:try("try", { action = "look", text = Desk.file('{"type": "Wait"}') }).error,
      "seconds"
    )
    local view = try("step", {
      text = Desk.file(
        '{"type": "Timeout", "seconds": 9, "child": {"type": "Wait", "name": "nap", "seconds": 1}}'
      ),
    })
    spec.equal({ view.ticks, view.looks["/root/child"].status }, { 3, "success" })
  end
)

Desk.test("a named tree can be tried by itself", function(desk)
  desk:serve("a.json", GUARD)
  local looks = trying(desk, GUARD)("step", { tree = "fight" }).looks
  spec.equal({ looks["/trees/fight/children/0"].status, looks["/root"] }, { "running" })
end)

Desk.test("the game's leaves are called only if it gave an actor for that", function(desk)
  local text, seen = Desk.file('"bark"'), {}
  local leaves = {
    bark = function(actor)
      seen[#seen + 1] = actor.name
      return true
    end,
  }
  desk:serve("a.json", text, { leaves = leaves })
  local try = trying(desk, text)
  try("answer", { name = "bark", answer = "its own function" })
  try("step")
  spec.equal({ seen, desk.world:Count() }, { {}, 0 })

  desk:serve("a.json", text, {
    leaves = leaves,
    actor = function()
      return { name = "Rex" }
    end,
  })
  try("step")
  try("set", { key = "actor.name", value = '"Fido"' })
  try("step")
  try("answer", { name = "bark", answer = "fails" })
  spec.equal({ try("step").status, seen }, { "failure", { "Rex", "Fido" } })
end)

Desk.test("a value from the page is never run", function(desk)
  desk:serve("a.json", GUARD)
  assert(desk:try("try", { action = "set", text = GUARD, key = "hp", value = "os.exit(1)" }).error)
end)

Desk.test("a method that the actor lacks is a stub, and its fields can be set", function(desk)
  local text = Desk.file('{"type": "Method", "method": "swing", "when": "actor.hp > 5"}')
  desk:serve("a.json", text, { options = { methods = true } })
  local try = trying(desk, text)
  try("set", { key = "actor.hp", value = "9" })
  spec.equal(try("step").status, "running")
  try("answer", { name = "actor:swing", answer = "fails" })
  spec.equal(try("step").status, "failure")
end)

Desk.test(
  "a clean-up and a Subtree's tree show how they run, and Hold and Async have stubs",
  function(desk)
    local text = Desk.file(
      [[{"type": "Parallel", "children": [
    {"leaf": "swing", "while": "not hit", "on_halt": {"type": "Race", "children": ["stagger"]}},
    {"type": "Subtree", "which": {"leaf": "job"}, "trees": {"mine": {"type": "Race", "children": ["dig"]}}},
    {"type": "Hold", "acquire": "take", "release": "give", "child": {"type": "Async", "leaf": "plan"}}]}]]
    )
    desk:serve("a.json", text)
    local try = trying(desk, text)
    try("answer", { name = "job", answer = '"mine"' })
    try("answer", { name = "plan", answer = "runs" })
    local view = try("step", { node = "/root/children/1/trees/mine/children/0" })
    spec.contains(view.explanation, "`dig`", "running")
    spec.equal(view.looks["/root/children/2/child"].status, "running")
    try("set", { key = "hit", value = "true" })
    spec.equal(try("step").looks["/root/children/0/on_halt/children/0"].status, "running")
  end
)
