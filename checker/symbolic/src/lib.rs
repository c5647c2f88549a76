//! Finite-domain variables, ordering and image computation.
