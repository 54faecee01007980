-- Expressions against this Lua's own arithmetic, whatever the size of its numbers.
local bt = require("tickwood")
local lua = require("support.lua")
local spec = require("support.spec")

local test = spec.only_if(lua.has_integers, "this Lua has no integers")

local NUMBERS = [[0 1 -1 3 -7 0.1 0.3 -2.5 1e10 16777217 2147483647 -2147483647 46341 5000000000
  0xffffffff 0.7 1e-3]]
local FORMS =
  [[a+b a-b a*b a/b a//b a%b a^2 -a a==b a<b a*b+a (a+b)//0.1 abs(a) floor(a*b) ceil(a/3)
  sqrt(abs(a)) min(a,b)*2 lerp(a,b,0.3)]]

local FUNCTIONS = setmetatable({
  lerp = function(from, to, share)
    return from + (to - from) * share
  end,
}, { __index = math })

local function show(ok, value)
  if not ok or value ~= value then
    return ok and "NaN" or "an error"
  end
  return type(value) == "number" and ("%s %.17g"):format(math.type(value), value) or tostring(value)
end

local function by_tickwood(source, values)
  local agent = bt.Compute("result", source):Spawn(nil, { blackboard = values })
  return show(pcall(agent.Tick, agent) and true, agent.blackboard.result)
end

local function evaluate(source)
  return assert(load("return " .. source, "=expression", "t", FUNCTIONS))()
end

test("arithmetic gives what this Lua gives, on keys and on literals", function()
  for a in NUMBERS:gmatch("%S+") do
    for b in NUMBERS:gmatch("%S+") do
      for form in FORMS:gmatch("%S+") do
        local written = form:gsub("%f[%a][ab]%f[%A]", { a = "(" .. a .. ")", b = "(" .. b .. ")" })
        local expected = show(pcall(evaluate, written))
        spec.equal(by_tickwood(written), expected, written)
        spec.equal(by_tickwood(form, { a = evaluate(a), b = evaluate(b) }), expected, written)
      end
    end
  end
end)

test("a key equals the literal that it was set to, also after a save", function()
  local agent = bt.Check("x == 0.1 and y == 5000000000"):Spawn()
  agent.blackboard.x, agent.blackboard.y = 0.1, 5000000000
  agent:Restore(agent:Save())
  spec.equal(agent:Tick(), bt.SUCCESS)
end)

spec.test("a large number in JSON is what it would be in this Lua's source", function()
  local agent =
    bt.Parse('{"tickwood": 1, "root": {"type": "Set", "key": "n", "value": 5000000000}}'):Spawn()
  agent:Tick()
  spec.equal(agent.blackboard.n, 5000000000)
end, { "json" })
