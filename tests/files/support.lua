-- Scripted leaves, and a way to run a file both as it is and after converting it.
local bt = require("tickwood")
local spec = require("support.spec")

local support = {}

local ANSWERS = { S = bt.SUCCESS, F = bt.FAILURE, R = bt.RUNNING, E = bt.ERROR }

-- Leaves that answer by a script such as {a = "RS"}, repeating its last letter, and log to the actor.
function support.scripted(scripts, others)
  local leaves = {}
  for name, script in pairs(scripts) do
    leaves[name] = {
      tick = function(actor)
        actor.calls[name] = math.min((actor.calls[name] or 0) + 1, #script)
        actor.log[#actor.log + 1] = name
        return ANSWERS[script:sub(actor.calls[name], actor.calls[name])]
      end,
      stop = function(actor, _, outcome)
        actor.log[#actor.log + 1] = outcome == "halted" and "-" .. name or nil
      end,
      resume = function() end,
    }
  end
  for name, leaf in pairs(others or {}) do
    leaves[name] = leaf
  end
  return leaves
end

local function story(tree, ticks, run, is_restored)
  local actor, frames = { calls = {} }, {}
  local agent = tree:Spawn(actor, { blackboard = run.values and run.values(), seed = 1 })
  for tick = 1, ticks do
    actor.log = {}
    if run.before and run.before[tick] then
      run.before[tick](agent.blackboard, agent)
    end
    local status = agent:Tick(run.dt or 1)
    table.insert(actor.log, status:sub(1, 1):upper())
    frames[tick] = table.concat(actor.log, " ")
    if is_restored then
      local saved = agent:Save()
      agent = tree:Spawn(actor)
      agent:Restore(saved)
    end
  end
  return table.concat(frames, ", "), agent.blackboard
end

-- Checks a story such as "a b R, -b S": for each tick, the leaves ticked or halted, and the status.
-- It must hold for the file, for its Dump, and for an agent that is saved and restored at each tick.
-- `run` may have leaves, options, dt, values() and before = {[tick] = function(bb, agent)}.
function support.expect(text, scripts, expected, run)
  run = run or {}
  local leaves, ticks = support.scripted(scripts, run.leaves), select(2, expected:gsub(",", "")) + 1
  local tree = bt.Parse(text, leaves, run.options)
  local told, bb = story(tree, ticks, run)
  spec.equal(told, expected)
  local options = run.options and { stub = run.options.stub, enums = run.options.enums }
  spec.equal(story(bt.Parse(bt.Dump(tree), leaves, options), ticks, run), expected, "converted")
  -- A restored leaf that is halted before it resumes has had no start, and so gets no stop.
  local restored = story(tree, ticks, run, true)
  spec.equal(restored:gsub("%-%w+ ", ""), (expected:gsub("%-%w+ ", "")), "restored")
  return bb
end

function support.refuses(text, ...)
  return spec.raises(function()
    bt.Parse(text)
  end, ...)
end

-- Calls `body` with a new folder that holds `contents`, by path.
function support.in_folder(contents, body)
  require("support.program").need_shell()
  local folder = os.tmpname()
  os.remove(folder)
  for path, text in pairs(contents) do
    os.execute(("mkdir -p '%s/%s'"):format(folder, path:match("^(.*)/") or ""))
    local file = assert(io.open(folder .. "/" .. path, "wb"))
    file:write(text)
    file:close()
  end
  local ok, message = xpcall(body, debug.traceback, folder .. "/")
  os.execute(("rm -r '%s'"):format(folder))
  assert(ok, message)
end

function support.xml(body, rest, version)
  local form =
    '<root %s main_tree_to_execute="Main"><BehaviorTree ID="Main">%s</BehaviorTree>%s</root>'
  return form:format(version == 3 and "" or 'BTCPP_format="4"', body, rest or "")
end

function support.own(root)
  return '{"tickwood": 1, "root": ' .. root .. "}"
end

return support
