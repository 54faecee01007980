local bt = require("tickwood")
local files = require("tickwood.files")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

bt.Functions({
  twice = function(number)
    return 2 * number
  end,
})

local ACTOR = { hp = 4 }
function ACTOR.rest()
  return 0
end

local LEAVES = {
  pause = bt.Wait,
  below = bt.Template(function(args)
    return bt.Check("actor:rest() < " .. args.limit):Name(args.note or "below")
  end),
}

local function parse(root, options)
  local trees = { nap = { params = { time = 1 }, root = { type = "Wait", seconds = "$time" } } }
  return bt.Parse({ tickwood = 1, trees = trees, root = root }, LEAVES, options)
end

test("a file may read fields and call registered functions", function()
  equal(
    parse({ type = "Check", expression = "twice(actor.hp) == 8" }):Spawn(ACTOR):Tick(),
    bt.SUCCESS
  )
  raises(function()
    parse({ type = "Check", expression = "twcie(1)" })
  end, "unknown function 'twcie'", 'did you mean "twice"?')
end)

test("a file calls a method, wherever it puts it, only with methods = true", function()
  local call, ok = "actor:rest()", { type = "Succeed" }
  for _, root in ipairs({
    { type = "Check", expression = call },
    { type = "Compute", key = "k", expression = "1 + (" .. call .. ")" },
    { type = "Succeed", when = call },
    { type = "Succeed", when = { type = "Check", expression = call } },
    { type = "Succeed", modifiers = { { chance = 1, chance_seconds = call } } },
    { type = "Parallel", succeed = call .. " + 1", children = { ok } },
    {
      type = "StateMachine",
      states = { { name = "a", node = ok, final = true } },
      transitions = { { from = "a", to = "a", when = call } },
    },
    { tree = "nap", args = { time = call } },
    { leaf = "pause", args = { call } },
    { leaf = "below", args = { limit = call .. " + 1" } },
  }) do
    local trusted = parse(root, { methods = true })
    equal(trusted:Spawn(ACTOR):Tick(), bt.SUCCESS)
    raises(function()
      parse(root)
    end, "may not call the method 'rest'", "methods = true")
  end
  bt.Check(call)
end)

test("a Template's own method calls stand", function()
  local root = { leaf = "below", args = { limit = 1, note = "note: calm" } }
  equal(parse(root):Spawn(ACTOR):Tick(), bt.SUCCESS)
end)

test("with stub, an unknown function gives 1, for that load alone", function()
  local root = { type = "Check", expression = "twice(fear(actor)) == 2" }
  local node, info = files.Read(nil, { tickwood = 1, root = root }, {}, { stub = true })
  equal({ node:Spawn():Tick(), info.stubs }, { bt.SUCCESS, { "fear" } })
  raises(function()
    bt.Check("fear(actor)")
  end, "unknown function 'fear'")
end)
