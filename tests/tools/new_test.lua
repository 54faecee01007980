local shell = require("tools.shell")
local spec = require("support.spec")

for name, edit in pairs({
  patrol = "s/Wait(3)/Wait(1)/",
  chase = "s/Cooldown(2)/Cooldown(1)/",
  boss = "s/Limiter(1)/Limiter(2)/",
}) do
  shell.test(name .. " runs as suggested, and its test notices a change", function(folder)
    local out = folder:run(('tickwood new %s "it\'s new/npc"'):format(name))
    local run, test = out:match("Try:\n  (.-)\n  (.-)\n")
    spec.contains((folder:run(run)), "tick 12 ")
    spec.contains((folder:run(test)), "passed")
    folder:run(("tickwood convert it*/npc/%s.lua"):format(name))
    folder:run(
      ("cd it*/npc && sed '%s' %s.lua >edited && mv edited %s.lua"):format(edit, name, name)
    )
    spec.contains(table.concat({ folder:run(test, 1) }), "FAILED", name .. "_test.lua:", "expected")
  end)
end

shell.test("new writes nothing if one of its files exists", function(folder)
  folder:write("boss_test.lua", "mine")
  folder:refuses("tickwood new boss", 1, "boss_test.lua exists", "another folder")
  spec.equal({ folder:read("boss_test.lua"), folder:read("boss.lua") }, { "mine" })
end)

shell.test("new does not write through a link", function(folder)
  folder:refuses("ln -s elsewhere boss.lua && tickwood new boss", 1, "boss.lua exists")
  spec.equal(folder:read("elsewhere"), nil)
end)

shell.test("a missing or unknown template lists those there are", function(folder)
  folder:refuses("tickwood new", 2, "patrol", "chase", "boss")
  folder:refuses("tickwood new patorl", 2, 'did you mean "patrol"')
end)
