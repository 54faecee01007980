-- Stands in for your game's entity. Returns it, and its blackboard's first values.
return function()
  local boss = { dealt = 0 }

  function boss:say(text)
    print(text)
  end

  function boss:hit(verb, damage)
    self.dealt = self.dealt + damage
    self:say(("The ogre %s you for %d."):format(verb, damage))
  end

  return boss, { hp = 100, max_hp = 100 }
end
