-- Reloads an agent when a file of its tree is saved. It compares contents, so it does not matter
-- how an editor saves, or how coarse the file system's clock is.
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local source = require("tickwood.cli.source")
local terminal = require("tickwood.terminal")

---@class tickwood.Watcher
---@field package path string
---@field package settings table<string, any>
---@field package seen table<string, string|false> Each file's contents; false if it is missing.
---@field package changed boolean Whether they differ from what was last loaded.
---@field package fault? string What was wrong with them.
---@field package due number
---@field package retry number
local Watcher = {}
Watcher.__index = Watcher

local LOOK_SECONDS, RETRY_SECONDS = 0.1, 1
local RUNS_ON = "\nThe old tree runs on."

---@param path string
---@param settings table<string, any>
---@return tickwood.Watcher
function Watcher.new(path, settings)
  local self = { path = path, settings = settings, seen = {}, changed = false, due = 0, retry = 0 }
  return setmetatable(self, Watcher)
end

---Loads the tree, or raises; and watches the files that it read.
---@return tickwood.Node
function Watcher:load()
  local used = {}
  local ok, node = pcall(source.load, self.path, self.settings, used)
  -- A failed load may have stopped short of some files, so the old ones stay.
  local seen = ok and {} or self.seen
  for _, path in ipairs(used) do
    seen[path] = self.seen[path]
    if seen[path] == nil then
      seen[path] = script.contents(path) or false
    end
  end
  self.seen = seen
  return ok and node or error(node, 0)
end

---@package
function Watcher:reload(agent)
  local ok, raised = pcall(function()
    local node = self:load()
    source.verify(self.path, node)
    return node
  end)
  local fault = not ok and tostring(type(raised) == "table" and raised.message or raised) or nil
  if ok then
    -- This fails only if a stop hook raises, and the new tree is in place even then.
    local clean, message = pcall(agent.Reload, agent, raised)
    if not clean then
      exit.warn(message)
    end
    print("reloaded " .. printable.line(self.path))
    io.stdout:flush()
  elseif self.changed or fault ~= self.fault then
    exit.warn(fault .. RUNS_ON)
  end
  self.changed, self.fault, self.retry = false, fault, terminal.now() + RETRY_SECONDS
end

---What is wrong with the files as they were last saved, if anything is.
---@return string?
function Watcher:complaint()
  return self.fault and self.fault .. RUNS_ON
end

---Cheap enough to call in every frame.
---@param agent any
function Watcher:poll(agent)
  local now, settled = terminal.now(), true
  if now < self.due then
    return
  end
  for path, before in pairs(self.seen) do
    self.seen[path] = script.contents(path) or false
    settled = settled and self.seen[path] == before
  end
  self.changed, self.due = self.changed or not settled, now + LOOK_SECONDS
  -- A save counts once two looks agree, since an editor may be half way through it. A fault is
  -- tried again, since its cure may be in a file that no load has reached yet.
  if settled and (self.changed or self.fault and now >= self.retry) then
    self:reload(agent)
  end
end

return Watcher
