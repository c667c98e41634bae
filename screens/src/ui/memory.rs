//! What a game's pages keep while they are closed, such as a draft. Only a type's owner can name it.

use std::any::Any;

#[derive(Default)]
pub(crate) struct Memory(Vec<Box<dyn Any + Send>>);

impl Memory {
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|kept| kept.downcast_ref())
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|kept| kept.downcast_mut())
    }

    pub(crate) fn set<T: Any + Send>(&mut self, value: T) {
        self.forget::<T>();
        self.0.push(Box::new(value));
    }

    pub(crate) fn forget<T: Any>(&mut self) {
        self.0.retain(|kept| !kept.is::<T>());
    }
}
