-- A mod that watches one sentry. It stops the first server while the sentry guards its second post,
-- and the second once the round is over. It prints what tests/hosts/luanti.sh compares.
local HOME = vector.new(4, 4, 4)
local storage = minetest.get_mod_storage()
local is_restart = storage:contains("time")
local first_seen

local function report(label, agent)
  local bb = agent.blackboard
  assert(vector.check(bb.post) and vector.check(bb.posts[4]), "a vector lost its metatable")
  print(("%s: %s at %s, round %d"):format(label, agent:Running()[1], bb.post, bb.rounds))
end

local function watch(agent)
  if not is_restart then
    if not first_seen then
      first_seen = agent:Time()
      agent:Trace(true)
    elseif
      agent.blackboard.post == HOME:offset(4, 0, 4) and agent:Status("stand guard") == "running"
    then
      report("stopped", agent)
      assert(agent:Explain():find("stand guard") and agent:Draw():find("walk to noise"))
      storage:set_float("time", agent:Time())
      -- However long the steps around the restart take, they then change nothing.
      agent:Pause()
      minetest.request_shutdown()
      return true
    end
  elseif not first_seen then
    first_seen = agent:Time()
    assert(first_seen > storage:get_float("time") - 0.01, "its clock started again")
    report("restarted", agent)
    agent:Resume()
  elseif agent.blackboard.rounds == 1 then
    print("finished its round")
    minetest.request_shutdown()
    return true
  end
end

minetest.after(0, function()
  minetest.forceload_block(HOME, true)
  minetest.emerge_area(HOME, HOME, function()
    if not is_restart then
      minetest.after(0, minetest.add_entity, HOME, "tickwood_sentries:sentry")
    end
  end)
end)

local done = false
minetest.register_globalstep(function()
  for _, entity in pairs(minetest.luaentities) do
    done = done or entity.agent:Running()[1] and watch(entity.agent)
  end
end)
