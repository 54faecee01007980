local bt = require("tickwood")
local json = require("tickwood.json")
local spec = require("support.spec")
local support = require("files.support")

local test, equal = spec.test, spec.equal

local function result(text, options)
  local values = { n = 6, s = "ab", yes = true, zero = 0, list = { 5, 7 }, npc = { hp = 3 } }
  local agent = bt.Parse(text, nil, options):Spawn(nil, { blackboard = values })
  agent:Tick()
  return agent.blackboard.r
end

local function btcpp(code)
  return result(support.xml(('<Script code="%s"/>'):format(code)), { enums = { RED = 4 } })
end

local function editor(dialect)
  return function(code)
    local root = { name = "Calculate", args = { value = code }, output = { "r" } }
    return result(json.encode({ root = root }), { dialect = dialect })
  end
end

local function check(evaluate, prefix, values, faults)
  for code, value in pairs(values) do
    equal(evaluate(prefix .. code), value, code)
  end
  for code, part in pairs(faults) do
    spec.raises(function()
      evaluate(prefix .. code)
    end, part)
  end
end

test("BehaviorTree.CPP's scripts give what its own do", function()
  check(btcpp, "r := ", {
    ["1 + 2 * 3 - -1"] = 8,
    ["7 / 2"] = 3.5,
    ["10 - 3 - 2"] = 5,
    ["0x10 | 1 ^ 3"] = 18,
    ["~5 & 7"] = 2,
    ["-8 | 1"] = -7,
    ["1 < n <= 6"] = true,
    ["3 > 2 > 1 > 5"] = false,
    ["s + 'c'"] = "abc",
    ["s .. n .. 1.5"] = "ab61.5",
    ["'6' == n && yes == 1"] = true,
    ["0.1 + 0.2 == 0.3"] = true,
    ["s < 'b'"] = true,
    ["!zero || n"] = true,
    ["1; zero && (r := 2)"] = 2,
    ["1; yes || (r := 2)"] = 2,
    ["'RED' == 4 && 'RED' != 5 && 3 < 'RED'"] = true,
    ["1; r = 'RED'"] = 4,
    ["1 > 2; r = '5'"] = 5,
    ["'0' ? 1 : 2"] = 1,
    ["1; \\\n r += \\\r\n 2"] = 3,
    ["1; r += 1; r += 1; r += 1"] = 4,
    ["zero ? 1 : n > 5 ? 2 : 3"] = 2,
    ["RED + 1"] = 5,
    ["1; r += 2; r *= 4; r /= 2; r -= 1;"] = 5,
    ["1; r = '2'"] = 2,
  }, {
    ["missing"] = 'reads "missing", which is not set',
    ["yes || missing"] = 'reads "missing"',
    ["1; fresh = 1"] = "create it with :=",
    ["s * 2"] = 'needs a number, got "ab"',
    ["1 +"] = "column 9: expected a value",
    ["'open"] = "not closed",
    ["1 = 2"] = "must be a key",
    ["1.5 & 1"] = "whole numbers",
    [("("):rep(5000)] = "limit of 256",
    [("1+"):rep(5000) .. "1"] = "limit of 256",
    ["s" .. ("; r := r .. r"):rep(40)] = "64 MiB",
  })
end)

test("behavior3lua's expressions are Lua's, and can call only math", function()
  check(editor("lua"), "", {
    ["n != 5 && zero"] = 0,
    ["missing or not yes"] = false,
    ["-2 ^ 2 + 7 // 2 + -1 % 3"] = 1,
    ["list[2] + #list + npc.hp"] = 12,
    ["math.max(n, 9) + math.floor(math.pi)"] = 12,
    ["s .. '\\n' .. n"] = "ab\n6",
    ["missing == nil"] = true,
    ["7.5 // 2 .. ''"] = tostring(3.0),
    ["-7 // 2 .. ''"] = "-4",
    ["1.5 // 0"] = math.huge,
    ["1 << 4 | 64 >> 6"] = 17,
    ["1 << 2 + 1"] = 8,
    ["-1 >> 60"] = 15,
    ["8 << -2"] = 2,
    ["1 << 64"] = 0,
    ["5 ~ 3 & 1"] = 4,
    ["~n"] = -7,
  }, {
    ["1 // 0"] = "by zero",
    ["1.5 << 1"] = "whole numbers",
    ["os.exit()"] = "cannot call",
    ["s:rep(9)"] = "column 2",
    ["s.rep"] = 'cannot read "rep"',
    ["missing > 1"] = "needs a number",
  })
end)

test("behavior3-ts's expressions are JavaScript's", function()
  check(editor("ts"), "", {
    ["zero || 'none'"] = "none",
    ["!zero ? list[0] + list.length : 0"] = 7,
    ["-7 % 3"] = -1,
    ["6 ^ 3"] = 5,
    ["(1 << 31) + (-8 >> 1) + (-1 >>> 28)"] = -2147483637,
    ["s + npc.hp"] = "ab3",
    ["missing == null"] = true,
  }, { ["s.trim()"] = "cannot call", ["missing > 1"] = "needs a number" })
end)

test("an expression that only one runtime can read picks that runtime", function()
  equal(editor(nil)("!zero"), true)
  equal(editor(nil)("not zero"), false)
end)

test("a remainder by zero is what each language makes it, and blames no line of ours", function()
  equal(editor("ts")("n % zero != n % zero"), true)
  for _, code in ipairs({ "n % zero", "math.fmod(n, zero)" }) do
    local finished, outcome = pcall(editor("lua"), code)
    if rawget(math, "type") or code == "n % zero" then
      equal(finished, false)
      local message = outcome:match("[^\n]*")
      spec.contains(message, "zero")
      equal(message:find("%.lua:%d"), nil, message)
    else
      equal(outcome ~= outcome, true)
    end
  end
end)
