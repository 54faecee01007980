-- A user's values are never compared with `==`. LuaJIT calls a cdata's __eq against anything, nil
-- included, and a NULL pointer equals nil there.
local bt = require("tickwood")
local spec = require("support.spec")
local testing = require("tickwood.testing")

local compared_at = {}
local TOUCHY = {
  __eq = function()
    local caller = debug.getinfo(2, "Sl")
    compared_at[caller.short_src .. ":" .. caller.currentline] = true
    return false
  end,
}

local makers = {
  ["a table with __eq"] = function()
    return setmetatable({}, TOUCHY)
  end,
}
local has_ffi, ffi = pcall(require, "ffi")
if has_ffi then
  makers["a cdata with __eq"] = ffi.metatype("struct { float x, y; }", TOUCHY)
  makers["a NULL pointer"] = function()
    return ffi.cast("void *", 0)
  end
end

local function test(name, body)
  for sort, make in pairs(makers) do
    spec.test(name:format(sort), function()
      compared_at = {}
      body(make(), make())
      spec.equal(compared_at, {})
    end)
  end
end

test("%s can be set, looped over, sent, watched and shown", function(value, other)
  local seen, heard = {}, 0
  local note = bt.Do("note", function(_, bb)
    seen[#seen + 1] = bb.item
  end)
  local custom = bt.Define("Custom", {
    children = "none",
    tick = function(node)
      node.memory = node.args[1]
      return true
    end,
  })
  local tree = bt.Sequencer():Add(
    bt.Set("v", value),
    custom(value),
    bt.WaitFor("ping", "payload"),
    bt.ForEach("list", "item"):Add(note):When("v ~= payload")
  )
  local values = { list = { value, other }, set = { [value] = true, [other] = true } }
  local agent = tree:Spawn(value, { blackboard = values }):Trace(true)
  agent.blackboard:Watch("v", function()
    heard = heard + 1
  end)
  agent:Send("ping", other)
  spec.equal({ agent:Tick(), agent:Tick(), heard, #seen }, { "running", "success", 1, 2 })
  assert(rawequal(seen[1], value) and rawequal(seen[2], other))
  assert(rawequal(agent.blackboard:Get("v", other), value))
  assert(tostring(tree) and tostring(agent) and tostring(agent.blackboard))
  assert(agent:Explain("note") and agent:History())
  assert(bt.Succeed()(value))
end)

test("%s goes through a codec, alone, in a list and as a key", function(value, other)
  local ids, by_id = { [value] = 1, [other] = 2 }, { value, other }
  local codec = {
    encode = function(object)
      return ids[object]
    end,
    decode = function(id)
      return by_id[id]
    end,
  }
  local values = { v = value, list = { value, other, value }, set = { [other] = value } }
  local save = bt.Idle():Spawn(nil, { blackboard = values }):Save(codec)
  local agent = bt.Idle():Spawn()
  agent:Restore(save, codec)
  local bb = agent.blackboard
  assert(rawequal(bb.v, value) and rawequal(bb.list[2], other) and rawequal(bb.list[3], value))
  assert(rawequal(bb.set[other], value))
end)

test("%s in the place of any argument is taken or refused", function(value)
  local agent, world = bt.Idle():Spawn(), bt.World()
  local function try(call, ...)
    pcall(call, ...)
    for _, before in ipairs({ "a", 1, type }) do
      local arguments = { ... }
      table.insert(arguments, #arguments, before)
      pcall(call, (rawget(table, "unpack") or rawget(_G, "unpack"))(arguments))
    end
  end
  for _, module in ipairs({ bt, testing }) do
    for _, member in pairs(module) do
      try(member, value)
    end
  end
  for _, method in pairs(require("tickwood.tree.node").methods) do
    try(method, bt.StateMachine(), value)
    try(method, bt.Sequencer(), value)
  end
  local core = require("tickwood.core")
  for methods, subject in pairs({ [core.Agent] = agent, [core.World] = world }) do
    for name, method in pairs(methods) do
      if name ~= "Destroy" then
        try(method, subject, value)
      end
    end
  end
  pcall(bt.Parallel, { succeed = value })
  pcall(bt.Dump, bt.Set("v", value))
  pcall(bt.Dump, bt.Set("v", { value, key = value }))
  pcall(agent.Draw, agent, { color = value })
  pcall(bt.Wait, { [value] = 1 })
end)
