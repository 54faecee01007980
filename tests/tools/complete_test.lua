local bt = require("tickwood")
local complete = require("tickwood.repl.complete")
local spec = require("support.spec")

rawset(_G, "bt", bt)
rawset(_G, "sentry", bt.Idle():Spawn(nil, { blackboard = { hunger = 1 } }))
rawset(
  _G,
  "trap",
  setmetatable({}, {
    __index = function()
      os.exit(1)
    end,
  })
)

spec.test("globals, fields, keys and methods are completed", function()
  for line, insertion in pairs({
    ["x = sent"] = "ry",
    ["'a'..sent"] = "ry",
    ["bt.Reac"] = "tiveSe",
    ["sentry:Expl"] = "ain",
    ["sentry.bla"] = "ckboard",
    ["sentry.blackboard.hu"] = "nger",
    ["sentry.blackboard:Wat"] = "ch",
    ['Selector("a"):Pau'] = "seWhile",
    ["tree:Spawn():Ti"] = false,
    ["tree:Spawn():Tic"] = "k",
    ["io.stdout:wri"] = "te",
    ["funct"] = "ion",
  }) do
    spec.equal(complete(line) or false, insertion, line)
  end
end)

spec.test("several choices are listed", function()
  spec.contains(select(2, complete("bt.ReactiveSe")), "ReactiveSelector", "ReactiveSequencer")
end)

spec.test("completion calls no metamethod, and bears names that do not exist", function()
  for _, line in ipairs({ "trap.a.b", "nosuch.a:b", "1.", ":", "sentry.nosuch.x" }) do
    spec.equal(complete(line) or false, false, line)
  end
end)
