-- An expression gives the same calls, result and message in generated code as in the engine.
local bt = require("tickwood")
local random_tree = require("support.random_tree")
local spec = require("support.spec")
local support = require("compile.support")

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 150

local function note(actor, text)
  actor.log[#actor.log + 1] = text
end

-- Any of the game's code may write a key that the expression has read.
local function sense(actor)
  note(actor, "sense")
  actor.board.a = actor.later
  return actor.y
end

bt.Functions({ sense = sense })

local function noting(actor, name)
  return function()
    note(actor, name)
    return 1
  end
end

local function keep_running(actor)
  note(actor, "runs")
  actor.in_code = actor.in_code or support.in_code()
  return bt.RUNNING
end

local function idle(actor)
  note(actor, "idles")
  return bt.RUNNING
end

local ODD = {}

-- Each case is {x, y, a, what `sense` writes to a}.
local function play(tree, cases, shortcuts)
  local actor = { log = {}, sense = sense }
  local function sensed()
    return sense(actor)
  end
  actor.proxy = setmetatable({}, { __index = sensed, __len = sensed })
  local odd = setmetatable({}, {
    __lt = noting(actor, "__lt"),
    __le = noting(actor, "__le"),
    __add = noting(actor, "__add"),
  })
  local agent = tree:Spawn(actor, {
    shortcuts = shortcuts,
    on_error = function(_, message)
      note(actor, (message:match("[^\n]*"):gsub("0x%x+", "")))
    end,
  })
  actor.board = agent.blackboard
  for index, case in ipairs(cases) do
    note(
      actor,
      ("case %d: %s %s %s"):format(index, tostring(case[1]), tostring(case[2]), tostring(case[3]))
    )
    for _ = 1, 3 do
      actor.x, actor.y, actor.board.a, actor.later = 1, 1, 1, 1
      agent:Tick()
    end
    actor.x, actor.y = case[1], case[2] == ODD and odd or case[2]
    actor.board.a, actor.later = case[3], case[4]
    note(actor, agent:Tick())
  end
  return actor
end

local function compare(source, cases)
  local tree = bt.ReactiveSelector():Add(bt.Action(keep_running):While(source), idle)
  local walked, compiled = play(tree, cases, false), play(tree, cases, true)
  support.expect_same_log(compiled.log, walked.log, source)
  return compiled
end

support.test("a key is not read again after the game's code has written it", function()
  for _, source in ipairs({
    "a <= sense(actor)",
    "a <= actor:sense()",
    "a <= actor.proxy.y",
    "a <= #actor.proxy",
    "a and sense(actor) > 0",
    "sense(actor, a + 1) > 0",
    "sense(actor, a, sense(actor)) > 0",
  }) do
    local cases = { { 1, "b", "a", "c" }, { 1, "b", 1, false }, { 1, "b", {}, nil } }
    local in_code = compare(source, cases).in_code
    -- Lua 5.1's own `#` would not ask the proxy.
    assert(in_code == support.makes_code or source:find("#"), source)
  end
end)

support.test("a key in or after a call, or before a plain field, is still compiled", function()
  for _, source in ipairs({ "sense(actor) >= a", "sense(actor, a) > 0", "a <= actor.x" }) do
    spec.equal(compare(source, { { 1, "b", "a", "c" } }).in_code, support.makes_code)
  end
end)

support.test("a number before `and` does not vouch for what follows it", function()
  for _, source in ipairs({ "(actor.x + 1 and actor.y) + 1 > 0", "(-actor.x and actor.y) < 2" }) do
    compare(source, { { 1, "7", 1, 1 }, { 1, ODD, 1, 1 } })
  end
end)

local ATOMS =
  { "actor.x", "actor.y", "actor.x", "a", "sense(actor, a)", "0", "2", "0.5", "'7'", "nil" }
local FORMS =
  { "-(%s)", "not %s", "abs(%s)", "floor(%s)", "ceil(%s)", "sqrt(%s)", "exp(%s)", "(%s) ^ 2" }
for _, form in ipairs({ "min(%s, %s)", "max(%s, %s)", "clamp(%s, %s, %s)", "lerp(%s, %s, %s)" }) do
  FORMS[#FORMS + 1] = form
end
for operator in ("+ - * / // %% ^ < <= > >= == ~= and or and or"):gmatch("%S+") do
  FORMS[#FORMS + 1] = "%s " .. operator .. " %s"
end

local function make_source(random, depth)
  if depth == 0 or random:percent(15) then
    return random:pick(ATOMS)
  end
  local parts = {}
  for index = 1, 3 do
    parts[index] = make_source(random, depth - 1)
  end
  return "(" .. random:pick(FORMS):format(parts[1], parts[2], parts[3]) .. ")"
end

local VALUES =
  { 0, 1, -1, 2, 3, -2.5, 0.5, 300, 4000000000, 2 ^ 53, -2 ^ 63, 1 / 0, 0 / 0, "7", false }

support.test("random expressions over awkward values give the same on generated code", function()
  local compiled = 0
  for seed = 1, SEEDS do
    local random, cases = random_tree.random(seed), {}
    for index = 1, 30 do
      local y = random:percent(5) and ODD or random:pick(VALUES)
      cases[index] = { random:pick(VALUES), y, random:pick(VALUES), random:pick(VALUES) }
    end
    local form = random:pick({ "%s > 0", "%s <= actor.x", "%s == actor.y", "actor.x and %s" })
    local source = form:format(make_source(random, 2))
    -- Some mistakes are refused when the tree is built.
    if pcall(bt.Check, source) and compare(source, cases).in_code then
      compiled = compiled + 1
    end
  end
  assert(compiled > SEEDS / 10 or not support.makes_code, compiled)
end)
