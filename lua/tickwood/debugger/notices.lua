-- What every page is told of: the errors of any agent, and what the debugger or the game has to say.
local json = require("tickwood.json")
local wire = require("tickwood.debugger.wire")

---@class tickwood.debugger.Notices
---@field list table[] The latest, oldest first.
---@field by_gist table<string, table>
---@field gists string[] Those of `list`.
---@field report? string What the game has given to `Report`.
---@field news integer Counts the changes that a page should hear of at once.
---@field version integer Counts all changes.
local Notices = {}
Notices.__index = Notices

local MOST_KEPT = 20

---@return tickwood.debugger.Notices
function Notices.new()
  local self = { list = json.array(), by_gist = {}, gists = {}, news = 0, version = 0 }
  return setmetatable(self, Notices)
end

---An error that differs from an earlier one only in its numbers counts as that one again.
---@param kind "error"|"note"
---@param text string
---@param path? string
---@return table notice, boolean is_new
function Notices:add(kind, text, path)
  local gist = kind == "error" and (path or "") .. text:match("[^\n]*"):gsub("%d+", "")
    or tostring(self.version)
  local notice = self.by_gist[gist]
  self.version = self.version + 1
  if notice then
    notice.count = notice.count + 1
    return notice, false
  end
  self.news = self.news + 1
  notice = { id = self.news, kind = kind, text = wire.text(text), path = path, count = 1 }
  self.list[#self.list + 1], self.gists[#self.gists + 1], self.by_gist[gist] = notice, gist, notice
  if #self.list > MOST_KEPT then
    table.remove(self.list, 1)
    self.by_gist[table.remove(self.gists, 1)] = nil
  end
  return notice, true
end

---@param text? string
function Notices:set_report(text)
  text = text and wire.text(text)
  if text ~= self.report then
    self.report, self.news, self.version = text, self.news + 1, self.version + 1
  end
end

---@return table
function Notices:message()
  return { type = "notices", notices = self.list, report = self.report }
end

return Notices
