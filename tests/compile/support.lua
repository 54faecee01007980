-- Has every tree compiled at once, and tells whether a function was called by generated code.
local core = require("tickwood.core")
local spec = require("support.spec")

local support = { sources = {} }

core.compiling("at once")

local compiler = rawget(_G, "jit")
support.makes_code = not compiler or compiler.status()

-- The binding takes a failure of the generator to mean that the walk must do.
local generate = core.generate
function core.generate(program)
  local made, result = pcall(generate, program)
  support.failure = support.failure or not made and support.makes_code and result or nil
  support.sources[#support.sources + 1] = made and result or nil
  assert(made, result)
end

-- Whether generated code is among the few callers of the function that asks.
function support.in_code()
  for level = 3, 5 do
    local info = debug.getinfo(level, "S")
    if not info or info.what == "C" or info.source == "=(tickwood code)" then
      return info ~= nil and info.what ~= "C"
    end
  end
  return false
end

function support.test(name, body)
  spec.test(name, function()
    support.failure, support.sources = nil, {}
    body()
    assert(not support.failure, support.failure)
  end)
end

function support.expect_same_log(actual, expected, context)
  for line = 1, math.max(#actual, #expected) do
    if actual[line] ~= expected[line] then
      local before = table.concat(expected, "\n", math.max(1, line - 8), line - 1)
      spec.equal(
        actual[line],
        expected[line],
        ("%s\nline %d, after\n%s\n"):format(context, line, before)
      )
    end
  end
end

return support
