local shell = require("tools.shell")
local spec = require("support.spec")

local function script(body)
  return 'local bt = require "tickwood"\n' .. body .. "\n"
end

shell.test("fallbacks lists each node that the engine keeps, when and why", function(folder)
  folder:write(
    "guard.lua",
    script([[return bt.Sequencer("guard")
      :Add(bt.Check("actor.hp > 1"), bt.Wait({ 1, 2 }):Name("rest"), bt.Set("a", 1):Name("note"))
      :Add(bt.Check("range > log(actor.far)"):Name("near"))]])
  )
  spec.equal({ folder:run("tickwood fallbacks guard.lua") }, {
    "at times  guard/rest: the engine works out its number when it starts\n"
      .. "always    guard/note: a write may wake agents and call watchers\n"
      .. "always    guard/near: `range > log(actor.far)`: "
      .. "this Lua's `log` is not quite the engine's\n"
      .. "2 of 5 nodes compile to Lua in full.\n",
    "",
  })
end)

shell.test("fallbacks calls no leaf, and only counts a tree that compiles", function(folder)
  folder:write("calm.lua", script("return bt.Sequencer():Add(function() os.exit(9) end)"))
  spec.equal((folder:run("tickwood fallbacks calm.lua")), "2 of 2 nodes compile to Lua in full.\n")
end)

shell.test("fallbacks says once that a tree is too large", function(folder)
  local body = "local root = bt.Sequencer() for _ = 1, 5000 do root:Add(bt.Idle()) end return root"
  folder:write("large.lua", script(body))
  spec.equal(
    (folder:run("tickwood fallbacks large.lua")),
    "always    every node: the tree has over 5,000 nodes\n0 of 5001 nodes compile to Lua in full.\n"
  )
end)

shell.test("fallbacks keeps a name's control characters from the terminal", function(folder)
  folder:write("odd.lua", script([[return bt.Set("a", 1):Name("red\27[31m")]]))
  local out = folder:run("tickwood fallbacks odd.lua")
  spec.contains(out, "red")
  assert(not out:find("\27", 1, true), out)
end)

shell.test("fallbacks refuses a missing or faulty file", function(folder)
  folder:write("faulty.lua", script('return bt.Check("hp >")'))
  folder:refuses("tickwood fallbacks", 2, "tickwood fallbacks FILE")
  folder:refuses("tickwood fallbacks absent.lua", 1, "absent.lua")
  folder:refuses("tickwood fallbacks faulty.lua", 1, "faulty.lua", "hp >")
end)
